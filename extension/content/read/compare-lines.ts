import { foldSpace, MASK } from '../../../protocol/text.ts'
import { rawText } from '../dom/dom.ts'
import { factsOf, rawValue } from '../semantics/controls.ts'
import { rowOf } from '../semantics/rows.ts'
import type { SeenLine } from './baseline.ts'
import type { ReadContext } from './context.ts'
import { draft } from './format.ts'
import type { Line } from './lines.ts'
import { controlsIn } from './lines.ts'

export type Change = { sign: '+' | '~'; line: Line } | { sign: '-'; text: string }

/** A line shows the start of a long value, name or text, and nothing of a secret. The rest may change too. */
function unshown(page: ReadContext, line: Line, text: string, controls: Element[]): string {
  if (!text.includes('…') && !text.includes(MASK)) return ''
  const ofControls = controls.map((control) => {
    const { name, value = '' } = factsOf(page, control)
    if (value === MASK || value.endsWith('…')) return rawValue(page, control)
    return name.endsWith('…') ? rawText(control) : ''
  })
  const isCut = line.parts.some((part) => typeof part === 'string' && part.endsWith('(cut; use read)'))
  return ofControls.join() + (isCut ? rawText(line.block) : '')
}

/** The key includes which nodes the controls are: a look-alike needs a new ref, so it is a change. */
function seenLine(page: ReadContext, line: Line): SeenLine {
  const text = draft(page, line)
  const controls = controlsIn(line).map(({ control }) => control)
  // A button alone on its line looks the same after its card has been reused for another record.
  const row = controls[0] && rowOf(controls[0])
  const record =
    row && !line.parts.some((part) => typeof part === 'string' && part.trim())
      ? foldSpace(rawText(row)).slice(0, 30)
      : ''
  const [anchor] = controls
  const name = anchor && factsOf(page, anchor).name
  return {
    text,
    key: `${text}${controls.map((control) => `${page.baseline.serialOf(control)}.${page.refs.generationOf(control)}`).join()}${record}${unshown(page, line, text, controls)}`,
    block: line.block,
    anchor,
    identity: name ? `${page.baseline.serialOf(anchor)} ${name}${record}` : undefined,
  }
}

export function seenLines(page: ReadContext, lines: Line[]): SeenLine[] {
  return lines.map((line) => seenLine(page, line))
}

export function compare(before: SeenLine[], lines: Line[], now: SeenLine[]): Change[] {
  const unmatched = Map.groupBy(before, ({ key }) => key)
  const fresh = now.flatMap((seen, index) => (unmatched.get(seen.key)?.shift() ? [] : [{ seen, line: lines[index] }]))
  const gone = new Set([...unmatched.values()].flat())
  const byText = Map.groupBy(gone, ({ text }) => text)
  const byPlace = Map.groupBy(gone, ({ anchor, block }) => anchor ?? block)
  const claim = (candidates: SeenLine[] = []): boolean => candidates.some((candidate) => gone.delete(candidate))
  const rebuilt = new Set(fresh.filter(({ seen }) => claim(byText.get(seen.text))))
  // A line that was only built anew is listed for its new refs, after the real news.
  const ordered = [...fresh.filter((entry) => !rebuilt.has(entry)), ...rebuilt]
  const changes = ordered.flatMap((entry): Change[] => {
    const { anchor, block, identity } = entry.seen
    // If some lines only moved to other nodes, the nodes were reused, and sharing one does not make two lines the same.
    const isSame = (other: SeenLine): boolean => rebuilt.size === 0 || (!!identity && other.identity === identity)
    const isRewritten = rebuilt.has(entry) || claim(byPlace.get(anchor ?? block)?.filter(isSame))
    return entry.line ? [{ sign: isRewritten ? '~' : '+', line: entry.line }] : []
  })
  const removed = before.filter((seen) => gone.has(seen)).map(({ text }): Change => ({ sign: '-', text }))
  return [...changes, ...moved(before, lines, now), ...removed]
}

/** Lines that are all still there, but in another order. */
function moved(before: SeenLine[], lines: Line[], now: SeenLine[]): Change[] {
  const unique = (list: SeenLine[]): Set<string> =>
    new Set([...Map.groupBy(list, ({ key }) => key)].flatMap(([key, same]) => (same.length === 1 ? [key] : [])))
  const [wasUnique, isUnique] = [unique(before), unique(now)]
  const isKept = ({ key }: SeenLine): boolean => wasUnique.has(key) && isUnique.has(key)
  const oldOrder = before.filter(isKept)
  const kept = now.flatMap((seen, index) => (isKept(seen) ? [{ key: seen.key, line: lines[index] }] : []))
  const differs = ({ key }: { key: string }, index: number): boolean => oldOrder[index]?.key !== key
  const span = kept.slice(Math.max(0, kept.findIndex(differs)), kept.findLastIndex(differs) + 1)
  return span.flatMap(({ line }): Change[] => (line ? [{ sign: '~', line }] : []))
}
