import { type Item, type ResultItem, tokensIn } from './items.ts'

/** Earlier messages and answers may always fill this share of the room. */
const SAID_SHARE = 0.25

export function sizeOf(items: Item[]): number {
  return items.reduce((sum, item) => sum + tokensIn(item), 0)
}

function hasPageText(item: Item): item is ResultItem & { brief: string } {
  return item.kind === 'result' && item.brief !== undefined
}

function isSaid(item: Item): boolean {
  return item.kind === 'user' || (item.kind === 'reply' && item.parts.every(({ type }) => type !== 'tool-call'))
}

/**
 * Makes the items about `most` tokens long, if it can. Superseded views go first, all of them. Then what other pages
 * showed, oldest first and never the latest. Then the steps of the turns before `turnStart`, the user's present message.
 * What was said in those turns goes last, since it may hold the task. An item that is unchanged is the same object.
 */
export function compact(items: Item[], most: number, turnStart: Item | undefined): Item[] {
  const shorten = ({ call, brief }: ResultItem & { brief: string }): Item => ({ kind: 'result', call, text: brief })
  const kept = items.map((item) => (hasPageText(item) && item.isSuperseded ? shorten(item) : item))
  let size = sizeOf(kept)
  for (const item of kept.filter(hasPageText).slice(0, -1)) {
    if (size <= most) break
    const short = shorten(item)
    kept[kept.indexOf(item)] = short
    size -= tokensIn(item) - tokensIn(short)
  }
  if (size <= most || !turnStart) return kept
  const present = kept.slice(kept.indexOf(turnStart))
  let said = kept.slice(0, -present.length).filter(isSaid)
  while (sizeOf(said) > Math.max(most - sizeOf(present), most * SAID_SHARE)) {
    const nextTurn = said.findIndex(({ kind }, index) => index > 0 && kind === 'user')
    said = nextTurn < 0 ? [] : said.slice(nextTurn)
  }
  return [...said, ...present]
}
