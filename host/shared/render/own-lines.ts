import type { Envelope, Observed, Page, ResultEvent } from '../../../protocol/envelope.ts'
import { fenceInline, fenceQuotes } from './fence.ts'
import type { OutputText } from './output.ts'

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

function observedFacts({ matched, count, checked, mixed, visible, text, value, frameId, box }: Observed): Maybe[] {
  if (!matched) return ['no match']
  return [
    count > 1 && `first of ${count} matches`,
    checked !== undefined && (checked ? 'checked' : mixed ? 'mixed' : 'unchecked'),
    visible === false && 'hidden',
    box && `${box.width}x${box.height} at ${box.x},${box.y}`,
    frameId && `an iframe, whose document is frameId ${frameId}`,
    !text && value === undefined && checked === undefined && !frameId && !box && 'matched, no text',
  ]
}

/** Short statements of our own, which share the first line. */
export function facts(result: Envelope, output: OutputText): string[] {
  const { status, contentType, page, observed, completed, requested } = result
  return present([
    status !== undefined && status !== 200 && `HTTP ${status}`,
    contentType !== undefined && !/^text\/html\b/.test(contentType) && fenceInline(contentType),
    result.ok && requested !== undefined && requested > 1 && `${completed ?? 0} of ${requested} done`,
    ...(page ? pageFacts(page) : []),
    ...(observed ? observedFacts(observed) : []),
    ...output.facts,
    result.changes === '' && (result.settled === false ? 'no change yet' : 'no change'),
    result.settled === false && `the page was still busy${result.pending ? `: ${fenceQuotes(result.pending)}` : ''}`,
    result.assetCache === 'enabled' && 'the cache is on, so files may be stale',
    result.outdated && 'outdated: a file has changed, so reload',
    result.overrides && `in force: ${result.overrides.join(' + ')}`,
    ...output.conclusions,
  ])
}

/** How far a failed call got. */
export function aftermath({ dispatched, completed, requested, error }: Envelope): string {
  const needsLook = (dispatched || Boolean(completed)) && !/before retrying/i.test(error?.message ?? '')
  // The steps of a flow that were completed may well have sent some.
  const noInput = completed ? 'The next step sent no input.' : 'No input was dispatched.'
  return present([
    requested !== undefined && `${completed ?? 0} of ${requested} completed.`,
    dispatched !== undefined && (dispatched ? 'Input was dispatched.' : noInput),
    needsLook && 'Look at the page before retrying.',
  ]).join(' ')
}

function eventLine({ kind, text, url, tabId, path }: ResultEvent): string {
  const unsaid = present([url, path]).filter((detail) => !text.includes(detail))
  const tab = tabId && !text.includes(tabId) && `(tab ${tabId})`
  return present([`${kind}:`, fenceQuotes(text), unsaid.length > 0 && fenceInline(unsaid.join(' ')), tab]).join(' ')
}

/** Whole lines of our own, which follow the fence. */
export function remarks(result: Envelope, output: OutputText): string[] {
  const nextOffset = result.page?.nextOffset
  return present([
    nextOffset !== undefined && `More: offset ${nextOffset}`,
    result.partial && `Partial: ${fenceQuotes(result.partial)}`,
    ...output.remarks,
    ...(result.events ?? []).map(eventLine),
    ...(result.notes ?? []).map(fenceQuotes),
  ])
}
