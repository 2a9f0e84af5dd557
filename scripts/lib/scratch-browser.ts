import { statfsSync } from 'node:fs'
import puppeteer, { type Browser } from 'puppeteer-core'

/** A container's shared memory is often too small for a browser, which must then use files. That is a tenth slower. */
function lacksSharedMemory(): boolean {
  if (process.platform !== 'linux') return false
  const { bavail, bsize } = statfsSync('/dev/shm')
  return bavail * bsize < 2 ** 30
}

/** Puppeteer's own flags switch off throttling and popup blocking, which hides what users get. These only keep it quiet. */
const FLAGS = [
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-component-extensions-with-background-pages',
  '--disable-sync',
  '--disable-quic',
  '--disable-breakpad',
  ...(lacksSharedMemory() ? ['--disable-dev-shm-usage'] : []),
  '--disable-features=Translate,MediaRouter,OptimizationHints,WebUIOmniboxPopup,WebUIOmniboxAimPopup',
  '--password-store=basic',
  '--use-mock-keychain',
  '--mute-audio',
  '--window-size=1280,860',
  // Extensions are loaded over the pipe. It also ends the browser if this process dies.
  '--enable-unsafe-extension-debugging',
  '--remote-debugging-pipe',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
]

export const LOOPBACK_NAMES_ONLY: string =
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1, EXCLUDE ::1'

type Options = { executable: string; profile: string; headless: boolean; flags: string[]; env?: NodeJS.ProcessEnv }

/** A browser for the demo and the tests. Puppeteer attaches to none of its pages. */
export async function startScratchBrowser({ executable, profile, headless, flags, env }: Options): Promise<Browser> {
  const browser = await puppeteer.launch({
    executablePath: executable,
    ignoreDefaultArgs: true,
    args: [...FLAGS, ...(headless ? ['--headless'] : []), ...flags, `--user-data-dir=${profile}`, 'about:blank'],
    env,
    targetFilter: (target): boolean => target.type() === 'browser',
    waitForInitialPage: false,
  })
  // Puppeteer has each new page wait for it, and never lets a popup go that it does not attach to. The opener hangs too.
  const session = await browser.target().createCDPSession()
  await session
    .connection()
    ?.send('Target.setAutoAttach', { autoAttach: false, waitForDebuggerOnStart: false, flatten: true })
  return browser
}
