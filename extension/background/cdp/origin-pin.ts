import { isAtOrigin } from '../../../protocol/urls.ts'
import type { Route } from './network.ts'
import { topFrameId } from './page-commands.ts'
import type { DebuggerSession } from './session.ts'

/** The route that keeps a tab on one origin: it stops every top-level request for another before it is sent. */
export function originPin(session: DebuggerSession, origin: string, onRefused: (url: string) => void): Route {
  return {
    resourceType: 'Document',
    async decide({ request, frameId }) {
      if (isAtOrigin(request.url, origin)) return undefined
      // The top frame has its target's ID, which the browser gives even while the page hangs.
      if (frameId !== (await topFrameId(session))) return undefined
      onRefused(request.url)
      // Any other reason would put an error page in the place of the present one.
      return { fail: 'Aborted' }
    },
  }
}
