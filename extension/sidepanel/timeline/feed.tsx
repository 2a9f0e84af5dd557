import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { LIMITS } from '../../../protocol/limits.ts'
import { Button } from '../parts/button.tsx'

/** How far the drawn part moves when the reader nears its edge. */
const SLIDE = 60
const EDGE_PX = 300
const AT_END_PX = 8

type Props<Entry> = {
  name: string
  /** Oldest first. */
  entries: Entry[]
  keyOf(entry: Entry): string | number
  /** Gives an `li` with the entry's key. It may have any height. */
  draw(entry: Entry): VNode
  /** When this changes, the list goes back to following its end. */
  followFrom?: string
}

/** A long list that follows its end until the reader scrolls away, and draws only the part around them. */
export function Feed<Entry>({ name, entries, keyOf, draw, followFrom }: Props<Entry>): VNode {
  const scroller = useRef<HTMLDivElement>(null)
  const list = useRef<HTMLOListElement>(null)
  /** The first entry drawn, or undefined while following the end. */
  const [firstKey, setFirstKey] = useState<string | number>()
  const anchor = useRef<{ row: Element; top: number } | undefined>(undefined)
  const lastScrollTop = useRef(0)

  useLayoutEffect(() => setFirstKey(undefined), [followFrom])

  const isFollowing = firstKey === undefined
  const lastStart = Math.max(0, entries.length - LIMITS.drawnSteps)
  const heldStart = (): number =>
    Math.max(
      0,
      entries.findLastIndex((entry) => keyOf(entry) === firstKey),
    )
  const start = isFollowing ? lastStart : heldStart()

  const startAt = (index: number): void => {
    const entry = entries[index]
    if (entry) setFirstKey(keyOf(entry))
  }

  const slideTo = (index: number): void => {
    const row = list.current?.children[Math.max(0, index - start)]
    anchor.current = row && { row, top: row.getBoundingClientRect().top }
    startAt(index)
  }

  const onScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    const below = scrollHeight - scrollTop - clientHeight
    const isUpward = scrollTop < lastScrollTop.current
    lastScrollTop.current = scrollTop
    if (below <= AT_END_PX && start >= lastStart) setFirstKey(undefined)
    else if (isFollowing && !isUpward) return
    else if (scrollTop < EDGE_PX && start > 0) slideTo(Math.max(0, start - SLIDE))
    else if (below < EDGE_PX && start < lastStart) slideTo(Math.min(lastStart, start + SLIDE))
    else if (isFollowing) startAt(start)
  }

  // Following the end would push a row out of sight as the reader opens it.
  const holdIfOpening = ({ target }: Event): void => {
    const isOpening = target instanceof Element && target.closest('[aria-expanded=false], details:not([open])')
    if (isOpening && scroller.current?.scrollTop) startAt(start)
  }

  const scrollBy = (pixels: number): void => {
    if (!scroller.current) return
    scroller.current.scrollTop += pixels
    lastScrollTop.current = scroller.current.scrollTop
  }
  const scrollToEnd = (): void => scrollBy(scroller.current?.scrollHeight ?? 0)

  useLayoutEffect(() => {
    if (isFollowing) scrollToEnd()
    else if (anchor.current) scrollBy(anchor.current.row.getBoundingClientRect().top - anchor.current.top)
    anchor.current = undefined
  })

  // Thumbnails arrive late, and a question takes room from above.
  useLayoutEffect(() => {
    if (!isFollowing) return
    const observer = new ResizeObserver(scrollToEnd)
    for (const element of [scroller.current, list.current]) if (element) observer.observe(element)
    return () => observer.disconnect()
  }, [isFollowing])

  return (
    <div class="feed">
      <div ref={scroller} class="scroller" onScroll={(event) => onScroll(event.currentTarget)}>
        <ol ref={list} aria-label={name} onClickCapture={holdIfOpening}>
          {entries.slice(start, start + LIMITS.drawnSteps).map(draw)}
        </ol>
      </div>
      {!isFollowing && <Button icon="down" label="Latest" onPress={() => setFirstKey(undefined)} />}
    </div>
  )
}
