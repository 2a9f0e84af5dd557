import { drawnNodes, pageRoot } from '../dom/dom.ts'
import { hidesItself, isVisible } from '../dom/visibility.ts'
import { shortText } from '../secrets/masked-text.ts'
import { roleOf } from '../semantics/clickables.ts'
import { nameOf } from '../semantics/names.ts'
import type { LocateContext } from './context.ts'

const SCANNED_NODES = 6_000
const TEXT_CHARS = 80
const LEAST_LIKENESS = 0.35
/** A control is more likely to be meant than plain text is. */
const CONTROL_BONUS = 0.1
const NAMES = 3

function pairsOf(text: string): Set<string> {
  const padded = ` ${plain(text).toLowerCase()} `
  return new Set(Array.from({ length: padded.length - 1 }, (_, index) => padded.slice(index, index + 2)))
}

/** From 0 to 1, by the pairs of letters that the two share. A text that holds the other is at least half like it. */
function likeness(wanted: string, name: string): number {
  const [one, other] = [pairsOf(wanted), pairsOf(name)]
  const shared = (2 * [...one].filter((pair) => other.has(pair)).length) / (one.size + other.size)
  return name.toLowerCase().includes(wanted.toLowerCase()) ? 0.5 + shared / 2 : shared
}

function plain(text: string): string {
  return text
    .replaceAll('…', '...')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, '-')
}

/** The page's own spelling of `wanted`, if the two differ only as typed punctuation does from printed. */
export function typesetAs(page: LocateContext, wanted: string): string | undefined {
  if (!/\.{3}|['"-]/.test(plain(wanted))) return undefined
  return nearestNames(page, wanted).find((name) => name !== wanted && plain(name) === plain(wanted))
}

/** The names and short texts on the page that are most like `wanted`, best first. */
export function nearestNames(page: LocateContext, wanted: string): string[] {
  const scores = new Map<string, number>()
  let scanned = 0
  for (const node of drawnNodes(pageRoot(), (element) => !hidesItself(element))) {
    if (++scanned > SCANNED_NODES) break
    if (!(node instanceof Element) || hidesItself(node)) continue
    const isControl = roleOf(page, node) !== undefined
    const name = isControl ? nameOf(page, node) : node.firstElementChild ? '' : shortText(page, node, TEXT_CHARS)
    const score = name && (isControl || name.length <= TEXT_CHARS) ? likeness(wanted, name) : 0
    if (score >= LEAST_LIKENESS && isVisible(node))
      scores.set(name, Math.max(scores.get(name) ?? 0, score + (isControl ? CONTROL_BONUS : 0)))
  }
  return [...scores]
    .sort(([, one], [, other]) => other - one)
    .slice(0, NAMES)
    .map(([name]) => name)
}
