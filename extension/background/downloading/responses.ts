import { parse } from 'content-disposition'
import type { IncomingFile } from '../../../protocol/run-files.ts'
import type { PausedRequest } from '../cdp/network.ts'
import { topFrameId } from '../cdp/page-commands.ts'
import { takeBody } from '../cdp/streams.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitInTab } from '../guards/sites.ts'
import { sendToHost } from '../page/page-files.ts'

export type ResponseWatch = {
  /** The name that the page has given the file, if any. */
  name?: string
  /** False if another file has come first. */
  claim(): boolean
  /** The file's bytes have reached the host, or something has gone wrong. */
  onEnd(error?: unknown): void
  /** A response is no file. With true it is kept from the tab. */
  onOther(why: string): boolean
}

function headerOf({ responseHeaders = [] }: PausedRequest, wanted: string): string {
  return responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value ?? ''
}

function lastPartOf(url: string): string {
  const part = new URL(url).pathname.split('/').findLast(Boolean) ?? ''
  return new URLSearchParams(`name=${part.replace(/[+&]/g, encodeURIComponent)}`).get('name') ?? ''
}

/** Undefined for a web page, and for what a frame may have loaded for its own ends, such as a tracking pixel. */
function fileIn(response: PausedRequest, pagesName: string | undefined, isTop: boolean): IncomingFile | undefined {
  const { type, parameters } = parse(headerOf(response, 'content-disposition').replace(/^(?=filename)/i, 'inline;'))
  const mimeType = headerOf(response, 'content-type').replace(/;.*/, '').trim().toLowerCase()
  if (type !== 'attachment' && (isTop ? /html/ : /html|^image|json|script|xml$|text\/plain/).test(mimeType))
    return undefined
  const name = parameters.filename || pagesName
  const isSized = headerOf(response, 'content-length') && !headerOf(response, 'content-encoding')
  const size = isSized ? Number(headerOf(response, 'content-length')) : undefined
  return { name: name || lastPartOf(response.request.url), isNameGuessed: !name, mimeType, size }
}

/**
 * Until the call ends, takes the first navigation of the tab or its frames that gives a file. That navigation is then
 * aborted, so the page stays as it is and the browser saves nothing itself.
 */
export function watchResponses(context: ToolContext, watch: ResponseWatch): void {
  const { op, tab } = context
  let hasFile = false
  const take = async (response: PausedRequest, child: string | undefined): Promise<boolean> => {
    const { request, responseStatusCode: status = 0, responseErrorReason } = response
    if (hasFile) return false
    const isTop = !child && response.frameId === (await topFrameId(tab.debugger))
    const location = status >= 300 && status < 400 && URL.parse(headerOf(response, 'location'), request.url)
    if (location && headerOf(response, 'location')) {
      // Other frames come and go meanwhile. They are held to the site policy as ever, and so is the file's own address.
      if (isTop) await admitInTab(context, location.href)
      return false
    }
    if (responseErrorReason) {
      op.attach({ failedUrl: request.url })
      return watch.onOther(`The request failed (${responseErrorReason}).`)
    }
    if (status < 200 || status >= 300 || status === 204)
      return watch.onOther(`The server answered with status ${status}.`)
    const file = fileIn(response, watch.name, isTop)
    if (!file) return watch.onOther('The server sent a web page, perhaps to sign in. Use open to see it.')
    if (!watch.claim()) return false
    hasFile = true
    await admitInTab(context, request.url)
    await op.do(() => op.host.files.expectFile({ file }))
    await sendToHost(op, takeBody(tab.debugger, response.requestId, child))
    watch.onEnd()
    return true
  }
  const decide = async (response: PausedRequest, child?: string): Promise<{ fail: 'Aborted' } | undefined> => {
    const isTaken = await take(response, child).catch((error: unknown) => {
      watch.onEnd(error)
      return true
    })
    if (isTaken) tab.openings.noteTaken()
    return isTaken ? { fail: 'Aborted' } : undefined
  }
  // The debugger does not see what a service worker answers.
  op.onEnd(tab.network.need({ bypassServiceWorker: true }))
  op.onEnd(tab.network.addRoute({ resourceType: 'Document', takesResponses: true, coversFrames: true, decide }))
}
