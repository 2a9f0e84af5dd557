import type { PageParams } from '../../../protocol/page-api.ts'
import { descendants, treesBelow } from '../dom/dom.ts'
import type { GuardsContext } from './context.ts'

// Chrome takes the debugger away while another extension has a frame in the page, such as a password manager's menu.

/** Its address was set from script. A frame of the page's own can look just the same. */
function isNameless(frame: HTMLIFrameElement): boolean {
  const hasContent = !/^(about:blank)?$/.test(frame.src) || frame.hasAttribute('srcdoc')
  return !hasContent && !frame.hasAttribute('sandbox') && frame.contentDocument === null
}

export function removeForeignFrames(page: GuardsContext, { ownKeys }: PageParams<'removeForeignFrames'>): number {
  // The one frame of a PDF is Chrome's viewer.
  if (document.contentType === 'application/pdf') return 0
  const isForeign = (frame: Element): boolean => {
    if (frame instanceof HTMLEmbedElement) return frame.src.startsWith('chrome-extension:')
    if (frame instanceof HTMLObjectElement) return frame.data.startsWith('chrome-extension:')
    if (!(frame instanceof HTMLIFrameElement) || page.emptiedFrames.has(frame)) return false
    if (frame.src.startsWith('chrome-extension:')) return true
    return ownKeys !== undefined && isNameless(frame) && !ownKeys.includes(page.frameKeys.keyOf(frame))
  }
  const foreign = [...treesBelow(document)]
    .flatMap((tree) => descendants(tree, 'iframe, embed, object'))
    .filter(isForeign)
  for (const frame of foreign) {
    frame.remove()
    // Some extensions put their frame straight back. With a srcdoc it then loads nothing.
    frame.setAttribute('srcdoc', '')
    page.emptiedFrames.add(frame)
  }
  return foreign.length
}

/** Lets the other extension use its frames again. */
export function restoreForeignFrames(page: GuardsContext): void {
  for (const frame of page.emptiedFrames) frame.removeAttribute('srcdoc')
  page.emptiedFrames.clear()
}
