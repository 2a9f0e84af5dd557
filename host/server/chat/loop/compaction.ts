import { type Item, type ResultItem, tokensIn } from './items.ts'

export function sizeOf(items: Item[]): number {
  return items.reduce((sum, item) => sum + tokensIn(item), 0)
}

function hasPageText(item: Item): item is ResultItem & { brief: string } {
  return item.kind === 'result' && item.brief !== undefined
}

/**
 * Makes the items about `most` tokens long, if it can. Superseded views go first, all of them. Then what other pages
 * showed, oldest first and never the latest. Then whole turns before `turnStart`, the user's present message.
 * An item that is unchanged is the same object.
 */
export function compact(items: Item[], most: number, turnStart: Item | undefined): Item[] {
  const shorten = ({ call, brief }: ResultItem & { brief: string }): Item => ({ kind: 'result', call, text: brief })
  let kept = items.map((item) => (hasPageText(item) && item.isSuperseded ? shorten(item) : item))
  let size = sizeOf(kept)
  for (const item of kept.filter(hasPageText).slice(0, -1)) {
    if (size <= most) break
    const short = shorten(item)
    kept[kept.indexOf(item)] = short
    size -= tokensIn(item) - tokensIn(short)
  }
  while (size > most && turnStart && kept[0] !== turnStart) {
    const nextTurn = kept.findIndex(({ kind }, index) => index > 0 && kind === 'user')
    size -= sizeOf(kept.slice(0, nextTurn))
    kept = kept.slice(nextTurn)
  }
  return kept
}
