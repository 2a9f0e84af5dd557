import { once } from 'node:events'
import { cp, readFile, writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { z } from 'zod'
import type { Settings } from '../../../protocol/settings.ts'
import { findBrowser } from '../../browser/find-browser.ts'
import { type RunningBrowser, startBrowser } from '../../browser/start-browser.ts'
import { lockDown, UNLOCKABLE_FEATURES } from './lockdown.ts'
import { networkFlags } from './network-flags.ts'
import { makeRunFolder, removeRunFolders } from './run-folders.ts'

/** The first ones call home from inside a context; the last two cost each context a renderer. */
const UNWANTED_FEATURES = [
  'AutofillServerCommunication',
  'OptimizationHints',
  'Translate',
  'MediaRouter',
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
]

/** A change to these needs a new browser. */
type BrowserSettings = Pick<Settings['isolated'], 'headless' | 'trustLocalCertificates'>

const manifestSchema = z.looseObject({ permissions: z.array(z.string()) })

/** The same extension, with a worker of its own in each context, and no native host. */
async function writeExtension(folder: string): Promise<void> {
  await cp(join(import.meta.dirname, '../extension'), folder, { recursive: true })
  const file = join(folder, 'manifest.json')
  const manifest = manifestSchema.parse(JSON.parse(await readFile(file, 'utf8')))
  const permissions = manifest.permissions.filter((name) => name !== 'nativeMessaging')
  await writeFile(file, JSON.stringify({ ...manifest, permissions, incognito: 'split' }))
}

/** The one browser of all isolated conversations. It starts when first needed, on a profile that goes with it. */
export class SharedBrowser {
  readonly #root: string
  #current: Promise<RunningBrowser> | undefined
  #tidied: Promise<unknown> = Promise.resolve()

  constructor(root: string) {
    this.#root = root
  }

  /** Where downloads go. The folder is removed with the profile. */
  get downloads(): string {
    return join(this.#root, 'downloads')
  }

  get(settings: BrowserSettings): Promise<RunningBrowser> {
    if (this.#current) return this.#current
    const starting = this.#tidied.then(() => this.#start(settings))
    this.#current = starting
    const forget = async (): Promise<void> => {
      if (this.#current === starting) this.#current = undefined
      await removeRunFolders(this.#root)
    }
    this.#tidied = starting
      .then(({ exited }) => exited)
      .then(forget, forget)
      .catch(() => {})
    return starting
  }

  async close(): Promise<void> {
    const [closing, tidied] = [this.#current, this.#tidied]
    this.#current = undefined
    await closing?.then(
      (browser) => browser.close(),
      () => {},
    )
    await tidied
  }

  async #start({ headless, trustLocalCertificates }: BrowserSettings): Promise<RunningBrowser> {
    findBrowser()
    await removeRunFolders(this.#root)
    const folder = await makeRunFolder(this.#root)
    const extension = join(folder, 'extension')
    await writeExtension(extension)
    // The proxy for everything outside a context: it lets nothing through.
    const deadEnd = createServer((socket) => socket.destroy()).unref()
    await once(deadEnd.listen(0, '127.0.0.1'), 'listening')
    const isolation = [
      ...networkFlags((deadEnd.address() as AddressInfo).port),
      ...(trustLocalCertificates ? ['--allow-insecure-localhost'] : []),
      // The debugging bar would make some tabs shorter than others.
      '--silent-debugger-extension-api',
      `--disable-features=${[...UNWANTED_FEATURES, ...UNLOCKABLE_FEATURES].join()}`,
    ]
    const started = startBrowser({ userDataDir: join(folder, 'profile'), extension, headless, isolation })
    void started
      .then(({ exited }) => exited)
      .catch(() => {})
      .finally(() => deadEnd.close())
    const browser = await started
    await lockDown(browser.cdp).catch(async (error: unknown) => {
      await browser.close()
      throw error
    })
    return browser
  }
}
