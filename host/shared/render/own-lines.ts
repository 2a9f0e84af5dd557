import type { Observed, Page, Result, ResultEvent } from '../../../protocol/result.ts'
import { fenceInline, fenceQuotes, neutralize } from './fence.ts'

type Maybe = string | false | undefined

function present(parts: Maybe[]): string[] {
  return parts.filter((part): part is string => Boolean(part))
}

function pageFacts({ viewport: { width, height, scrollX, scrollY }, focus, loading }: Page): Maybe[] {
  return [
    `viewport ${width}x${height}`,
    Boolean(scrollX || scrollY) && `scrolled to ${Math.round(scrollX)},${Math.round(scrollY)}`,
    focus && `focus ${focus}`,
    loading && 'still loading',
  ]
}

function observedFacts({ matched, count, checked, visible, text, value, frameId }: Observed): Maybe[] {
  if (!matched) return ['no match']
  return [
    count > 1 && `first of ${count} matches`,
    checked !== undefined && (checked ? 'checked' : 'unchecked'),
    visible === false && 'hidden',
    frameId && `an iframe, whose document is frameId ${frameId}`,
    !text && value === undefined && checked === undefined && !frameId && 'matched, no text',
  ]
}

/** Short statements of our own, which share the first line. */
export function facts(result: Result): string[] {
  const { status, contentType, page, observed, scrolled, image, completed, requested } = result
  return present([
    status !== undefined && status !== 200 && `HTTP ${status}`,
    contentType !== undefined && !/^text\/html\b/.test(contentType) && fenceInline(contentType),
    result.ok && requested !== undefined && requested > 1 && `${completed ?? 0} of ${requested} done`,
    ...(page ? pageFacts(page) : []),
    ...(observed ? observedFacts(observed) : []),
    scrolled && `moved ${Math.round(scrolled.x)},${Math.round(scrolled.y)}${scrolled.atEnd ? ', at the end' : ''}`,
    image && `image ${image.width}x${image.height}`,
    image?.token && `token ${image.token}`,
    image?.path && `saved to ${neutralize(image.path)}`,
    result.ok && result.matches === false && 'the page changed the value',
    result.changes === '' && 'no change',
    result.text === '' && 'no text',
    result.entries?.length === 0 && 'no entries',
    result.tabs?.length === 0 && 'no tabs; use open',
    result.settled === false && 'the page was still busy',
    result.assetCache === 'enabled' && 'the cache is on, so files may be stale',
    result.outdated && 'outdated: a file has changed, so reload',
    result.answer && `answer: ${result.answer}`,
  ])
}

/** How far a failed call got. */
export function aftermath({ dispatched, completed, requested, error }: Result): string {
  const needsLook = (dispatched || Boolean(completed)) && !/before retrying/i.test(error?.message ?? '')
  return present([
    requested !== undefined && `${completed ?? 0} of ${requested} completed.`,
    dispatched !== undefined && (dispatched ? 'Input was dispatched.' : 'No input was dispatched.'),
    needsLook && 'Look at the page before retrying.',
  ]).join(' ')
}

function eventLine({ kind, text, url, tabId, path }: ResultEvent): string {
  const unsaid = present([url, path]).filter((detail) => !text.includes(detail))
  const tab = tabId && !text.includes(tabId) && `(tab ${tabId})`
  return present([`${kind}:`, fenceQuotes(text), unsaid.length > 0 && fenceInline(unsaid.join(' ')), tab]).join(' ')
}

/** Whole lines of our own, which follow the fence. */
export function remarks(result: Result): string[] {
  const nextOffset = result.page?.nextOffset ?? result.nextOffset
  return present([
    nextOffset !== undefined && `More: offset ${nextOffset}`,
    result.image?.possiblyBlank &&
      'The image is one flat colour and possibly blank. Say so, and describe nothing in it.',
    ...(result.events ?? []).map(eventLine),
    ...(result.notes ?? []).map(fenceQuotes),
  ])
}
