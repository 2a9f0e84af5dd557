import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { NATIVE_HOST_NAME } from '../../protocol/identity.ts'
import { Chromium, EXTENSION_ORIGIN } from '../support/chromium.ts'
import { Home } from '../support/home.ts'
import { until } from '../support/until.ts'

const USER = 'Zoë Müller'
const CHROME_KEY = `HKCU\\Software\\Google\\Chrome\\NativeMessagingHosts\\${NATIVE_HOST_NAME}`

/** A Wine prefix with one user, as a `Home` whose `tabreins` is the one on that user's PATH. */
export class Windows extends Home {
  readonly prefix = join(this.folder, 'wine')
  readonly user = `C:\\users\\${USER}`
  readonly path = this.onLinux(`${this.user}\\AppData\\Local\\tabreins\\Data`)
  readonly project = this.onLinux(`${this.user}\\My Café`)
  readonly cli = join(import.meta.dirname, 'through.cjs')
  readonly #wine = {
    PATH: process.env.PATH,
    HOME: this.folder,
    USER,
    LANG: 'C.UTF-8',
    WINEPREFIX: this.prefix,
    WINEDEBUG: '-all',
    // Else it would offer to download them.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
    WINEPATH: `C:\\Program Files\\nodejs;${this.user}\\AppData\\Roaming\\npm`,
  }
  #port: number

  onLinux(path: string) {
    return join(this.prefix, 'drive_c', path.slice(2).replaceAll('\\', '/'))
  }

  async start() {
    const wine = (...words) => spawn('wine', words, { env: this.#wine, stdio: 'ignore' })
    await once(wine('wineboot', '-i'), 'exit')
    await once(wine('winecfg', '-v', 'win10'), 'exit')
    await cp(process.env.TABREINS_TEST_WINDOWS_NODE, this.onLinux('C:\\Program Files\\nodejs'), { recursive: true })
    await mkdir(this.project, { recursive: true })
    const portFile = join(this.folder, 'port')
    wine('node.exe', `Z:${import.meta.dirname}/runner.cjs`, `Z:${portFile}`)
    this.#port = await until('the runner', () => readFile(portFile, 'utf8').then(Number, () => 0), 120_000)
    this.env = this.#envFor('tabreins')
  }

  /** Runs a command line in cmd, in the project. */
  shell(line: string, env = {}): Promise<{ code: number; stdout: string; stderr: string }> {
    return new Promise((resolve) => {
      const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr })
      execFile(process.execPath, [this.cli], { env: this.#envFor(line, env) }, done).stdin.end()
    })
  }

  /** The manifest that a registry key names. */
  async manifest() {
    const file = join(this.folder, 'key.reg')
    if ((await this.shell(`reg export ${CHROME_KEY} Z:${file} /y`)).code !== 0) return undefined
    const path = JSON.parse(/^@=(.*)/m.exec(await readFile(file, 'utf16le'))[1])
    return JSON.parse(await readFile(this.onLinux(path), 'utf8'))
  }

  /** Linux Chromium, which starts the registered launcher through cmd, as Chrome does on Windows. */
  async startBrowser() {
    const manifest = await this.manifest()
    const env = { LANG: 'C.UTF-8', ...this.#envFor(`"${manifest.path}" ${EXTENSION_ORIGIN}/`) }
    const chromium = new Chromium(this, { env })
    const bridge = join(this.folder, 'bridge')
    await writeFile(bridge, `#!/bin/sh\nexec '${process.execPath}' '${this.cli}'\n`, { mode: 0o755 })
    for (const name of ['Default', 'NativeMessagingHosts'])
      await mkdir(join(chromium.profile, name), { recursive: true })
    await writeFile(
      join(chromium.profile, `NativeMessagingHosts/${NATIVE_HOST_NAME}.json`),
      JSON.stringify({ ...manifest, path: bridge }),
    )
    await chromium.start()
    return chromium
  }

  async stop() {
    // It ends the programs of this prefix alone.
    await promisify(execFile)('wineserver', ['-k'], { env: this.#wine })
    await promisify(execFile)('wineserver', ['-w'], { env: this.#wine })
    await this.remove()
  }

  #envFor(line: string, env = {}) {
    const cwd = `${this.user}\\My Café`
    return { THROUGH: JSON.stringify({ port: this.#port, reports: this.folder, line, cwd, env }) }
  }
}
