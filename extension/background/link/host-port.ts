import { z } from 'zod'
import { pieceSchema } from '../../../protocol/browser-link.ts'
import { NATIVE_HOST_NAME } from '../../../protocol/identity.ts'
import type { Message } from '../../../protocol/rpc.ts'

export type HostPort = { send(message: Message): void; close(): void }
type Listener = { onMessage(message: unknown): void; onClose(detail: string | undefined): void }

function openNativePort({ onMessage, onClose }: Listener): HostPort {
  const port = chrome.runtime.connectNative(NATIVE_HOST_NAME)
  let pieces = ''
  port.onMessage.addListener((message: object) => {
    const part = 'piece' in message ? pieceSchema.safeParse(message).data : undefined
    if (!part) return onMessage(message)
    const json = pieces + part.piece
    pieces = part.last ? '' : json
    if (part.last) onMessage(JSON.parse(json))
  })
  port.onDisconnect.addListener(() => onClose(chrome.runtime.lastError?.message))
  return { send: (message) => port.postMessage(message), close: () => port.disconnect() }
}

/** In an isolated browser the host reaches this worker over the browser's own pipe, and calls `tabreinsPipe`. */
function openPipePort({ onMessage }: Listener): HostPort {
  const { promise: opened, resolve } = Promise.withResolvers<(json: string) => void>()
  const open = (send: (json: string) => void): object => {
    resolve(send)
    return { receive: (json: unknown) => onMessage(JSON.parse(z.string().parse(json))) }
  }
  Object.assign(globalThis, { tabreinsPipe: open })
  return { send: (message) => void opened.then((send) => send(JSON.stringify(message))), close: () => {} }
}

export function openHostPort(listener: Listener): HostPort {
  const isNative = chrome.runtime.getManifest().permissions?.includes('nativeMessaging')
  return isNative ? openNativePort(listener) : openPipePort(listener)
}
