import { join } from 'node:path'
import { z } from 'zod'
import { ToolError } from '../../../protocol/errors.ts'
import { LINK_VERSION } from '../../../protocol/identity.ts'
import type { Secret } from '../../../protocol/redact.ts'
import type { Message } from '../../../protocol/rpc.ts'
import { type Policy, policyOf, type Settings } from '../../../protocol/settings.ts'
import type { RunningBrowser } from '../../browser/start-browser.ts'
import type { Log } from '../../shared/log.ts'
import { VERSION } from '../../shared/version.ts'
import { ExtensionLink, type Services } from '../conversations/extension-link.ts'
import type { Refusal } from './network-policy.ts'
import { startProxy } from './proxy.ts'
import { openWorkerPipe } from './worker-pipe.ts'

export type BrowserContext = {
  link: ExtensionLink
  applySettings(settings: Settings): Promise<void>
  dispose(reason: ToolError): Promise<void>
}

type Options = {
  settings: Settings
  services: Omit<Services, 'hello'>
  log: Log
  firstRef: number
  secrets: Secret[]
  downloads: string
  grantedOrigins(): string[]
  allowedSites(): string[]
  onRefusal(refusal: Refusal): void
  onRequested(origin: string): void
  /** The browser or the worker has gone. */
  onLost(): void
}

const contextSchema = z.object({ browserContextId: z.string() })

/** `sites` is about the user's own profile. Here the proxy decides. */
function isolatedPolicy(settings: Settings): Policy {
  return { ...policyOf(settings), sites: { mode: 'any', allow: [], deny: [], look: [], confirm: [] } }
}

/** A browser context with a proxy and a service worker of its own, ready for calls. */
export async function createContext({ cdp, exit }: RunningBrowser, options: Options): Promise<BrowserContext> {
  const { settings, firstRef, grantedOrigins, allowedSites, onRefusal, onLost } = options
  const { port, username, password, close } = await startProxy({
    policy: settings.isolated,
    grantedOrigins,
    allowedSites,
    onRefusal,
  })
  let browserContextId: string | undefined
  let send: Promise<(message: Message) => void>
  let greet: () => void
  const greeted = new Promise<void>((resolve) => {
    greet = resolve
  })
  const link = new ExtensionLink(
    (message) => void send.then((ready) => ready(message)),
    {
      ...options.services,
      requested: ({ origin }) => options.onRequested(origin),
      hello: async () => {
        // Once this answer is on its way, calls may follow it.
        setImmediate(greet)
        const context = { username, password, firstRef, secrets: options.secrets }
        return { linkVersion: LINK_VERSION, version: VERSION, policy: isolatedPolicy(settings), context }
      },
    },
    options.log,
  )
  const stopListening = exit.listen(() => {
    greet()
    onLost()
  })
  const dispose = async (reason: ToolError): Promise<void> => {
    stopListening()
    link.close(reason)
    await Promise.allSettled([close(), cdp.send('Target.disposeBrowserContext', { browserContextId })])
  }
  // The extension can neither cancel nor place the downloads of such a context.
  const placeDownloads = ({ downloads }: Settings): Promise<unknown> =>
    cdp.send('Browser.setDownloadBehavior', {
      browserContextId,
      behavior: downloads === 'allow' ? 'allow' : 'deny',
      downloadPath: join(options.downloads, browserContextId ?? ''),
    })
  const applySettings = async (changed: Settings): Promise<void> => {
    await placeDownloads(changed)
    link.sendPolicy(isolatedPolicy(changed))
  }
  try {
    // Without <-loopback>, pages would reach this machine directly.
    const proxy = { proxyServer: `http://127.0.0.1:${port}`, proxyBypassList: '<-loopback>' }
    browserContextId = contextSchema.parse(await cdp.send('Target.createBrowserContext', proxy)).browserContextId
    await placeDownloads(settings)
    // The extension cannot make a window inside a context, so this one is there for its tabs.
    await cdp.send('Target.createTarget', { url: 'about:blank', browserContextId, newWindow: true })
    send = openWorkerPipe(cdp, browserContextId, { onMessage: (message) => link.receive(message), onClose: onLost })
    await send
    await greeted
    return { link, applySettings, dispose }
  } catch (error) {
    const failure =
      error instanceof ToolError
        ? error
        : new ToolError(
            'LAUNCH_FAILED',
            `The isolated browser could not create a context: ${String(error)}. Try again.`,
          )
    await dispose(failure)
    throw failure
  }
}
