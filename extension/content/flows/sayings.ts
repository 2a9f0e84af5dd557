import { fits, longestPiece, type Pattern } from '../../../protocol/flows/pattern.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { foldSpace } from '../../../protocol/text.ts'
import { drawnNodes, drawnParent, isWithin, lineage, pageRoot } from '../dom/dom.ts'
import { isOpaque } from '../dom/text.ts'
import { hidesItself, isVisible } from '../dom/visibility.ts'
import type { LocateContext } from '../locate/context.ts'
import { regionsMentioning } from '../locate/search.ts'
import { maskedData, shortText } from '../secrets/masked-text.ts'

const MOST_WRAPPERS = 8

/** The innermost visible elements whose whole text fits, or that of one of their text nodes. */
export function elementsSaying(page: LocateContext, pattern: Pattern, isMeant: typeof fits = fits): Element[] {
  // The text may be spread over several nodes, and one of them has this word.
  const word = longestPiece(longestPiece(pattern).match(/[\p{L}\p{N}]+/gu) ?? [])
  const most = pattern.join('').length + (pattern.length > 1 ? LIMITS.readChars / 10 : 1)
  const found = new Set<Element>()
  for (const region of regionsMentioning(page, pageRoot(), word)) {
    for (const node of drawnNodes(region, (element) => !hidesItself(element) && !isOpaque(element))) {
      const parent = node instanceof Text && node.data.trim() && node.data.includes(word) && drawnParent(node)
      if (!parent || !(node instanceof Text) || !isVisible(parent)) continue
      const around = [...lineage(parent)].slice(0, MOST_WRAPPERS)
      const isOwn = isMeant(pattern, foldSpace(maskedData(page, node)))
      const holder = isOwn
        ? parent
        : around.find((at) => {
            const text = shortText(page, at, most)
            return text.length <= most && isMeant(pattern, text)
          })
      if (holder) found.add(holder)
    }
  }
  const all = [...found]
  return all.length > 50 ? all : all.filter((outer) => !all.some((inner) => inner !== outer && isWithin(inner, outer)))
}
