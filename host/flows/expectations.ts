import { isSideWrite, placeOf } from '../../protocol/flows/pattern.ts'
import { foldSpace, MASK } from '../../protocol/text.ts'
import { declarationOf } from '../../protocol/tools/index.ts'
import type { FileExpectation } from './format.ts'
import type { Move } from './moves.ts'
import { STATUS_WORD } from './outcome.ts'
import { isLastingCss, targetOf } from './targets.ts'
import { templateOf } from './template.ts'
import { type Wording, wordsIn } from './wording.ts'

/** `entered` is what the flow has typed so far, and `ofRecord` the words of the records that its inputs have picked. */
export type Telling = { wording: Wording; entered: string[]; ofRecord: string[] }

/** As in "1 to 50 of 130". A list says so of itself, whatever was done. */
const RANGE = /\d ?(to|of|[–/]) ?\d/
const MOST = { messages: 2, writes: 3, lines: 2 }

function distinct(expectations: FileExpectation[]): FileExpectation[] {
  return [...new Map(expectations.map((one) => [JSON.stringify(one), one])).values()]
}

/** The lasting part of what an action was seen to cause. `before` is the address at which it began. */
export function causedBy(
  { tool, trace, outcome }: Move,
  before: string | undefined,
  { wording, ofRecord }: Telling,
): FileExpectation[] {
  const { opensTab } = declarationOf(tool)
  const { url, status, lines = [], wasComplete, columns = [] } = outcome
  const names = wording.hasInputs ? [...ofRecord, ...wording.values.flatMap(wordsIn)] : []
  const dialogs = (trace.dialogs ?? []).map((text) => ({
    dialog: wording.message(foldSpace(text), ofRecord, 'question') ?? '{{*}}',
  }))
  const list = columns.length > 0 ? [{ columns: columns.map((name) => wording.label(name)) }] : []
  // Each page that a list turns to says something else.
  if (wasComplete !== undefined)
    return [...distinct(dialogs), ...list, ...(wasComplete ? [{ complete: true } as const] : [])]
  const writes = (opensTab ? [] : (trace.writes ?? []))
    .filter((write) => Number(write.status) > 0 && !write.isOfNextPage && !isSideWrite(write.url))
    .map((write) => ({
      write: `${write.method} ${wording.path(placeOf(write.url, before), names)}`,
      status: Number(write.status),
    }))
  const hasMoved = url !== undefined && before !== undefined && (opensTab || placeOf(url, before) !== placeOf(before))
  const heard = opensTab ? [] : [...(trace.messages ?? []), ...lines].filter((text) => !RANGE.test(text))
  const said = heard.some((text) => STATUS_WORD.test(text)) ? heard.filter((text) => STATUS_WORD.test(text)) : heard
  const messages = said
    .flatMap((text) => wording.message(foldSpace(text), ofRecord) ?? [])
    .map((message) => ({ message }))
  return [
    ...distinct(dialogs),
    ...distinct(writes).slice(0, MOST.writes),
    ...(status !== undefined && status !== 200 ? [{ status }] : opensTab ? [{ status: 200 }] : []),
    ...(hasMoved ? [{ url: wording.path(placeOf(url, before), names) }] : []),
    ...distinct(messages).slice(0, MOST.messages),
  ]
}

/** What an element showed when the agent looked at it. */
export function observedIn({ trace: { observed } }: Move, { wording, entered, ofRecord }: Telling): FileExpectation[] {
  if (!observed) return []
  const { text, shown = text ?? '', value, checked, cells, hints, testId } = observed
  if (text === undefined) {
    const element = targetOf(observed, wording, entered)
    const isKnown = value !== undefined && checked === undefined && !value.includes(MASK)
    const held = !isKnown
      ? undefined
      : entered.includes(value) || !value
        ? templateOf(wording.argument(value))
        : wording.message(foldSpace(value), ofRecord, 'observed')
    return element ? [{ element: { ...element, holds: undefined }, value: held, checked }] : []
  }
  const lines = shown.split('\n').map(foldSpace).filter(Boolean)
  const messages = lines.flatMap((line) => wording.message(line, ofRecord, 'observed') ?? []).slice(0, MOST.lines)
  const [message] = messages
  // Other rows may say the same, and a bare number may stand anywhere.
  const others = cells?.filter((cell) => !text.includes(cell.text))
  const needsPlace = lines.length === 1 && message !== undefined && (Boolean(others?.length) || !/\p{L}/u.test(text))
  const element = needsPlace && targetOf({ ...observed, cells: others }, wording, entered)
  const marks = others?.length ? {} : { id: hints?.id, testId }
  return element ? [{ element: { ...element, ...marks, text: message } }] : messages.map((one) => ({ message: one }))
}

/** What `wait_for` waited for. */
export function awaitedIn(move: Move, telling: Telling): FileExpectation[] {
  const { wording } = telling
  const { selector, text, url, state } = move.args
  const hidden = state === 'hidden' || undefined
  const words = text ?? /^\s*text\s*=(.*)$/is.exec(`${selector}`)?.[1]
  const seen = observedIn(move, telling).map((one) => ('element' in one ? { element: one.element } : one))
  const byCss = isLastingCss(selector) ? [{ element: { css: selector }, hidden }] : []
  return [
    ...(typeof url === 'string'
      ? [
          {
            urlPart: url.includes('/') && !url.includes('//') ? wording.path(url) : templateOf(wording.address(url)),
            hidden: selector || text ? undefined : hidden,
          },
        ]
      : []),
    ...(typeof words === 'string' && (text || seen.length === 0)
      ? [{ text: wording.asked(words), hidden }]
      : seen.length > 0
        ? seen
        : byCss),
  ]
}
