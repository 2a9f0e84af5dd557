import { spawn } from 'node:child_process'
import { Readable, Writable } from 'node:stream'
import { z } from 'zod'
import { Emitter } from '../../protocol/emitter.ts'
import { messageOf, ToolError } from '../../protocol/errors.ts'
import { systemProgram } from '../shared/system-program.ts'
import { CdpPipe } from './cdp-pipe.ts'
import { findBrowser } from './find-browser.ts'

/** The first that load an extension over the pipe, and into private contexts. */
const OLDEST = { launch: 126, isolated: 146 }
const START_MS = 30_000
const CLOSE_MS = 5_000
const KEPT_OUTPUT_CHARS = 600
/** Without a display Chromium tells pages that there is no mouse, and they show what is meant for a touch screen. */
const HAS_MOUSE =
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4'

export type BrowserOptions = {
  userDataDir: string
  extension: string
  headless: boolean
  env?: NodeJS.ProcessEnv
  /** For isolated contexts: these flags, no first window, and the extension in every context. */
  isolation?: string[]
}

export type RunningBrowser = {
  cdp: CdpPipe
  /** Resolves to whether the browser exited in good order. */
  exited: Promise<boolean>
  /** For those who must stop listening before the browser exits, which a promise does not allow. */
  exit: Emitter
  close(): Promise<void>
}

function flagsFor({ userDataDir, headless, isolation }: BrowserOptions): string[] {
  return [
    `--user-data-dir=${userDataDir}`,
    // Branded Chrome ignores --load-extension, but loads an extension when asked over the pipe.
    '--remote-debugging-pipe',
    '--enable-unsafe-extension-debugging',
    '--no-first-run',
    // From an elevated terminal it would start itself anew, and lose the pipe.
    ...(process.platform === 'win32' ? ['--do-not-de-elevate'] : []),
    '--no-default-browser-check',
    ...(headless ? ['--headless', '--window-size=1280,900', HAS_MOUSE] : []),
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(isolation ? [...isolation, '--no-startup-window'] : ['about:blank']),
  ]
}

/** `product` is as in `Chrome/146.0.1.2`. */
export function requireVersion(product: string, mode: keyof typeof OLDEST): void {
  const major = Number(/\/(\d+)\./.exec(product)?.[1])
  if (major < OLDEST[mode])
    throw new ToolError(
      'LAUNCH_FAILED',
      `--${mode} needs Chrome ${OLDEST[mode]} or later, and this browser is ${major}. Update it, or set TABREINS_BROWSER to a newer one.`,
    )
}

/** Starts a browser with the extension loaded. It exits by itself when this process does, since the pipe closes. */
export async function startBrowser(options: BrowserOptions): Promise<RunningBrowser> {
  const executable = findBrowser()
  const child = spawn(executable, flagsFor(options), {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    // Some MCP clients leave ComSpec out, and Chrome needs it to start our launcher.
    env: {
      ...process.env,
      ...(process.platform === 'win32' && !process.env.ComSpec && { ComSpec: systemProgram('cmd.exe') }),
      ...options.env,
    },
  })
  let output = ''
  const keep = (text: string): void => {
    output = (output + text).slice(-KEPT_OUTPUT_CHARS)
  }
  child.stderr?.setEncoding('utf8').on('data', keep)
  child.on('error', (error) => keep(error.message))
  const exited = new Promise<boolean>((resolve) => {
    child.on('exit', (code) => resolve(code === 0)).on('error', () => resolve(false))
  })
  const exit = new Emitter()
  void exited.then(() => exit.emit())
  const [, , , toBrowser, fromBrowser] = child.stdio
  if (!(toBrowser instanceof Writable && fromBrowser instanceof Readable)) {
    throw new ToolError('LAUNCH_FAILED', `${executable} could not be started. Check that it runs from a shell.`)
  }
  const cdp = new CdpPipe(fromBrowser, toBrowser)

  async function close(): Promise<void> {
    const timer = setTimeout(() => child.kill('SIGKILL'), CLOSE_MS)
    cdp.send('Browser.close').catch(() => {})
    await exited
    clearTimeout(timer)
  }

  const startTimer = setTimeout(() => child.kill('SIGKILL'), START_MS)
  try {
    const { product } = z.object({ product: z.string() }).parse(await cdp.send('Browser.getVersion'))
    requireVersion(product, options.isolation ? 'isolated' : 'launch')
    await cdp.send('Extensions.loadUnpacked', {
      path: options.extension,
      enableInIncognito: options.isolation !== undefined,
    })
    return { cdp, exited, exit, close }
  } catch (error) {
    await close()
    if (error instanceof ToolError && error.code === 'LAUNCH_FAILED') throw error
    const wayOut = options.isolation ? 'run: tabreins config set isolated.headless true' : 'pass --headless.'
    const hint = options.headless ? '' : ` Without a display, ${wayOut}`
    throw new ToolError(
      'LAUNCH_FAILED',
      `${executable} did not load the extension: ${messageOf(error)}. Close any browser that uses ${options.userDataDir}, ` +
        `or set TABREINS_BROWSER to a current Chrome or Chromium.${hint}\n${output.trim()}`.trimEnd(),
    )
  } finally {
    clearTimeout(startTimer)
  }
}
