import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import puppeteer, { type Browser, type CDPSession } from 'puppeteer-core'
import { inject } from 'vitest'
import { isProcessAlive } from '../../host/shared/process.ts'
import { EXTENSION_ID } from '../../protocol/identity.ts'
import { LOOPBACK_NAMES_ONLY, startScratchBrowser } from '../../scripts/lib/scratch-browser.ts'
import { openDisplay } from './display.ts'
import { type Home, TEST_ENV } from './home.ts'
import { until } from './until.ts'

export type ChromiumOptions = {
  headed?: boolean
  extensions?: string[]
  flags?: string[]
  /** More variables for the browser, which hands them down to the host. */
  env?: Record<string, string>
}

/** The browser's own interface is drawn even when headless. These still it, and leave the debugging bar to headed tests. */
const STILL_INTERFACE = ['--animation-duration-scale=0', '--silent-debugger-extension-api']

export const EXTENSION_ORIGIN = `chrome-extension://${EXTENSION_ID}`

/** A real browser on a scratch profile, with the extension and the host installed by the real `tabreins setup`. */
export class Chromium {
  readonly profile: string
  readonly downloads: string
  /** A session on the browser itself. Nothing is attached to any page. */
  cdp: CDPSession
  readonly #home: Home
  readonly #options: ChromiumOptions
  #browser: Browser
  #display: Awaited<ReturnType<typeof openDisplay>>

  constructor(home: Home, options: ChromiumOptions) {
    this.#home = home
    this.#options = options
    this.profile = join(home.folder, 'profile')
    this.downloads = join(home.folder, 'downloads')
  }

  async install() {
    const setup = await this.#home.run('setup', '--user-data-dir', this.profile)
    if (setup.code !== 0) throw new Error(`tabreins setup failed: ${setup.stderr}`)
    await mkdir(this.downloads)
    await mkdir(join(this.profile, 'Default'), { recursive: true })
  }

  /** Written before every start, because Chrome forgets an extension that was loaded over the pipe. */
  async #writePreferences() {
    const preferences = {
      // An unpacked extension gets file-URL access by default. One from the store does not.
      extensions: { settings: { [EXTENSION_ID]: { newAllowFileAccess: false } }, ui: { developer_mode: true } },
      download: { default_directory: this.downloads },
    }
    await writeFile(join(this.profile, 'Default/Preferences'), JSON.stringify(preferences))
  }

  async start() {
    const { headed, extensions = [], flags = [], env } = this.#options
    await this.#writePreferences()
    this.#display = headed ? await openDisplay() : undefined
    this.#browser = await startScratchBrowser({
      executable: inject('run').browser,
      profile: this.profile,
      headless: !headed,
      // The port is for `connectTo`.
      flags: [LOOPBACK_NAMES_ONLY, '--remote-debugging-port=0', ...(headed ? [] : STILL_INTERFACE), ...flags],
      // No TABREINS_HOME: a user's browser has none, so the launcher must carry it.
      env: { ...TEST_ENV, TABREINS_HOME: undefined, ...this.#display?.env, ...env },
    })
    this.cdp = await this.#browser.target().createCDPSession()
    for (const path of [...extensions, join(this.#home.path, 'extension')]) await this.#browser.installExtension(path)
    await this.#workerTarget()
  }

  async quit() {
    await this.#browser?.close()
    await this.#display?.close()
    await until('the host to exit with its browser', async () => (await this.hostPids()).length === 0)
  }

  /** Ends the browser's main process with no chance to clean up. */
  async kill() {
    const exited = once(this.#browser.process(), 'exit')
    this.#browser.process().kill('SIGKILL')
    await exited
    await this.#display?.close()
  }

  async restart() {
    await this.quit()
    await this.start()
  }

  /** As the Reload button on chrome://extensions does: a new worker and a new host, with no conversation. */
  async reloadExtension() {
    const hosts = await this.hostPids()
    await this.#browser.installExtension(join(this.#home.path, 'extension'))
    await this.#untilGone(hosts)
    await this.untilHostListens()
  }

  untilHostListens() {
    return until('the host to listen', async () => {
      const pids = (await this.#home.hostRecords()).map(({ pid }) => pid).filter(isProcessAlive)
      return pids.length > 0 && (await this.hostPids()).some((pid) => pids.includes(pid))
    })
  }

  /** Runs xdotool on a headed browser's screen, for input that reaches the browser's own window. */
  async xdotool(...words: (string | number)[]) {
    const env = { ...process.env, ...this.#display.env }
    return (await promisify(execFile)('xdotool', words.map(String), { env })).stdout
  }

  get isRunning() {
    return this.#browser?.connected ?? false
  }

  /** The state and size of each window that shows a tab. */
  async windowShapes() {
    const { targetInfos } = await this.cdp.send('Target.getTargets', { filter: [{ type: 'tab' }] })
    // The side panel is in no window, and a tab may be closing.
    const windows = await Promise.allSettled(
      targetInfos.map(({ targetId }) => this.cdp.send('Browser.getWindowForTarget', { targetId })),
    )
    return [...new Set(windows.flatMap(({ value }) => (value ? JSON.stringify(value.bounds) : [])))]
  }

  async targets() {
    return (await this.cdp.send('Target.getTargets')).targetInfos
  }

  /** Runs `work` on a session that is attached to one target for only that long. */
  async attached<T>(targetId: string, work: (session: CDPSession) => Promise<T>): Promise<T> {
    const { targetInfo } = await this.cdp.send('Target.getTargetInfo', { targetId })
    const session = await this.cdp.connection().createSession(targetInfo)
    try {
      return await work(session)
    } finally {
      await session.detach().catch(() => {})
    }
  }

  /** Runs a function in the extension's service worker, where `chrome.*` is. Arguments and result travel as JSON. */
  async inWorker<T>(work: (...args: never[]) => T, ...args: unknown[]): Promise<Awaited<T>> {
    const { session } = await this.#attachToWorker()
    const { result, exceptionDetails } = await session
      .send('Runtime.evaluate', {
        expression: `(${work})(...${JSON.stringify(args)})`,
        awaitPromise: true,
        returnByValue: true,
      })
      .finally(() => session.detach().catch(() => {}))
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text)
    return result.value
  }

  /** Stops the service worker, as Chrome may at any time. The next event that it listens for starts it again. */
  async stopWorker() {
    const hosts = await this.hostPids()
    const { targetId } = await this.#workerTarget()
    await this.cdp.send('Target.closeTarget', { targetId })
    await this.#untilGone(hosts)
  }

  async restartWorker() {
    await this.stopWorker()
    const { targetId } = await this.cdp.send('Target.createTarget', { url: 'about:blank', background: true })
    await this.#workerTarget()
    await this.cdp.send('Target.closeTarget', { targetId })
  }

  /** Holds the service worker's script still while `work` runs, so that it answers nothing. */
  async withWorkerFrozen<T>(work: () => Promise<T>) {
    return this.attached((await this.#workerTarget()).targetId, async (session) => {
      await session.send('Debugger.enable')
      const paused = new Promise((resolve) => session.once('Debugger.paused', resolve))
      session.send('Runtime.evaluate', { expression: 'debugger' }).catch(() => {})
      await paused
      return work()
    })
  }

  /** The native hosts that this browser started, known by this scratch home in their command line. */
  async hostPids() {
    const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'pid=,args='])
    const script = join(this.#home.path, 'host/native-host.js')
    return stdout
      .split('\n')
      .filter((line) => line.includes(script))
      .map((line) => Number.parseInt(line, 10))
  }

  async killHost() {
    const hosts = await this.hostPids()
    if (hosts.length === 0) throw new Error('No host is running.')
    for (const pid of hosts) process.kill(pid, 'SIGKILL')
    await this.#untilGone(hosts)
  }

  async crash(targetId: string) {
    await this.attached(targetId, (session) => {
      const crashed = new Promise((resolve) => session.once('Inspector.targetCrashed', resolve))
      // Enabling tells of a crash that has already happened.
      for (const method of ['Inspector.enable', 'Page.crash']) session.send(method).catch(() => {})
      return crashed
    })
  }

  /** A Puppeteer connection that attaches to the one page given. The caller disconnects it. */
  async connectTo(targetId: string) {
    const [port, path] = (await readFile(join(this.profile, 'DevToolsActivePort'), 'utf8')).split('\n')
    const browser = await puppeteer.connect({
      browserWSEndpoint: `ws://127.0.0.1:${port}${path}`,
      defaultViewport: null,
      targetFilter: (target) => target.type() !== 'page' || target._targetId === targetId,
    })
    const target = await browser.waitForTarget((candidate) => candidate._targetId === targetId)
    return { browser, page: await target.asPage() }
  }

  async #workerTarget() {
    const { target, session } = await this.#attachToWorker()
    await session.detach().catch(() => {})
    return target
  }

  /** The worker's target appears before its script has run, and before it has `chrome`. The caller detaches. */
  #attachToWorker() {
    return until("the extension's worker", async () => {
      const target = (await this.targets()).find(
        ({ type, url }) => type === 'service_worker' && url.startsWith(EXTENSION_ORIGIN),
      )
      if (!target) return undefined
      const session = await this.cdp.connection().createSession(target)
      const expression = "self.chrome && serviceWorker.state === 'activated'"
      const answer = await session.send('Runtime.evaluate', { expression }).catch(() => undefined)
      if (answer?.result.value) return { target, session }
      await session.detach()
      return undefined
    })
  }

  #untilGone(pids: number[]) {
    return until('the host to exit', () => !pids.some(isProcessAlive))
  }
}
