import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { inject } from 'vitest'
import { homeAt } from '../../host/shared/home.ts'
import { readHostRecords } from '../../host/shared/host-records.ts'
import { until } from './until.ts'

/** Node would read those certificates at every start, which takes a quarter of it, and no test leaves this machine. */
export const TEST_ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined }

/** A scratch TABREINS_HOME with a project folder beside it, and the built `tabreins` command pointed at both. */
export class Home {
  readonly folder = mkdtempSync(join(inject('run').scratch, 'f'))
  readonly path = join(this.folder, 'home')
  readonly project = join(this.folder, 'project')
  readonly cli = join(inject('run').dist, 'host/cli.js')
  env = { ...TEST_ENV, TABREINS_HOME: this.path, TABREINS_BROWSER: inject('run').browser }
  readonly #hosts = new Set<number>()

  constructor() {
    mkdirSync(this.path)
    mkdirSync(this.project)
  }

  /** Runs `tabreins ...args` in the project folder. */
  run(...args: string[]) {
    return this.runWithInput('', ...args)
  }

  runWithInput(input: string, ...args: string[]): Promise<{ code: number; stdout: string; stderr: string }> {
    return new Promise((resolve) => {
      const options = { env: this.env, cwd: this.project, maxBuffer: Number.POSITIVE_INFINITY }
      const { stdin } = execFile(process.execPath, [this.cli, ...args], options, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code ?? 1) : 0, stdout, stderr }),
      )
      stdin.on('error', () => {}).end(input)
    })
  }

  /** What `tabreins history --json` prints. */
  async history(...args: string[]) {
    const { stdout } = await this.run('history', '--json', ...args)
    return stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []))
  }

  /** From here on `launch` and --launch start the real browser without a window, and keep it off the network. */
  prepareLaunch() {
    const flags = `--disable-background-networking --password-store=basic '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost'`
    const file = join(this.folder, 'browser.sh')
    const script = `#!/bin/sh\necho started >> "$0.log"\nexec '${inject('run').browser}' --headless ${flags} "$@"\n`
    writeFileSync(file, script, { mode: 0o755 })
    this.env.TABREINS_BROWSER = file
  }

  /** Replaces config.json with an object, or with text exactly as given. */
  async writeConfig(config: object | string) {
    const file = join(this.path, 'config.json')
    await writeFile(`${file}.new`, typeof config === 'string' ? config : JSON.stringify(config))
    await rename(`${file}.new`, file)
  }

  hostRecords() {
    return readHostRecords(homeAt(this.path))
  }

  /** The hosts that advertise themselves here and still run, and browsers on a profile in this home. */
  async processes() {
    const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'pid=,stat=,args='])
    const running = stdout.split('\n').filter((line) => !/^\s*\d+ Z/.test(line))
    for (const { pid } of await this.hostRecords()) this.#hosts.add(pid)
    return running.filter((line) => line.includes(this.path) || this.#hosts.has(Number.parseInt(line, 10)))
  }

  untilNoProcess() {
    return until('every process of this home to exit', async () => (await this.processes()).length === 0)
  }

  remove() {
    return rm(this.folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
