import { isWebUrl } from '../../../protocol/urls.ts'
import type { DebuggerSession } from './session.ts'

const REMEMBERED = 2_000

function remember(map: Map<string, string>, key: string, value: string): void {
  map.delete(key)
  map.set(key, value)
  if (map.size > REMEMBERED) map.delete(map.keys().next().value ?? '')
}

/** Which site a console line comes from, so that those of a blocked site can be withheld. */
export class LogSources {
  /** Addresses by the debugger's frame ID. A frame with a process of its own has its target's ID. */
  readonly #frames = new Map<string, string>()
  readonly #contexts = new Map<string, string>()
  /** The outermost frame of each session. The tab's own session has no ID. */
  readonly #roots = new Map<string, string>()

  constructor(session: DebuggerSession) {
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo: { targetId, url } }) => {
      remember(this.#roots, sessionId, targetId)
      if (isWebUrl(url)) remember(this.#frames, targetId, url)
    })
    session.on('Page.frameNavigated', ({ frame }, sessionId = '') => {
      if (!frame.parentId) remember(this.#roots, sessionId, frame.id)
      const address = isWebUrl(frame.url) ? frame.url : this.#frames.get(frame.parentId ?? '')
      remember(this.#frames, frame.id, address ?? '')
    })
    session.on('Runtime.executionContextCreated', ({ context: { id, origin, auxData } }, sessionId = '') => {
      const frameId: string = auxData?.frameId ?? ''
      if (!this.#roots.has(sessionId)) this.#roots.set(sessionId, frameId)
      if (isWebUrl(origin)) remember(this.#frames, frameId, origin)
      remember(this.#contexts, `${sessionId} ${id}`, this.#frames.get(frameId) ?? '')
    })
  }

  /** Empty if it is not known. */
  ofFrame(frameId: string): string {
    return this.#frames.get(frameId) ?? ''
  }

  of(sessionId: string = '', contextId?: number): string[] {
    return [
      this.#frames.get(this.#roots.get(sessionId) ?? '') ?? '',
      this.#contexts.get(`${sessionId} ${contextId}`) ?? '',
    ]
  }
}
