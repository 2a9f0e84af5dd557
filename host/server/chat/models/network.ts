import { readFileSync } from 'node:fs'
import { rootCertificates } from 'node:tls'
import { type Dispatcher, EnvHttpProxyAgent, getGlobalDispatcher } from 'undici'
import { messageOf, ToolError } from '../../../../protocol/errors.ts'
import type { Settings } from '../../../../protocol/settings.ts'
import { isLoopbackHost } from '../../../../protocol/urls.ts'
import { expandHome } from '../../../shared/home.ts'

export type NetworkSettings = Settings['chat']

function trustedWith(caFile: string): string[] {
  try {
    return [...rootCertificates, readFileSync(expandHome(caFile), 'utf8')]
  } catch (error) {
    const message = `The file in chat.caFile cannot be read (${messageOf(error)}). Give its absolute path.`
    throw new ToolError('INVALID_CONFIG', message)
  }
}

/** What the settings leave open is taken from HTTPS_PROXY and NO_PROXY. This machine is never reached by a proxy. */
export function dispatcherFor(address: string, { proxy, noProxy, caFile }: NetworkSettings): Dispatcher {
  const isLocal = isLoopbackHost(new URL(address).hostname)
  if (isLocal && !caFile) return getGlobalDispatcher()
  const tls = caFile ? { ca: trustedWith(caFile) } : undefined
  return new EnvHttpProxyAgent({
    httpProxy: proxy,
    httpsProxy: proxy,
    noProxy: isLocal ? '*' : noProxy,
    connect: tls,
    requestTls: tls,
    proxyTls: tls,
  })
}
