import type { PageParams } from '../../../protocol/page-api.ts'
import { activeElement } from '../dom/dom.ts'
import { lastHeld } from '../locate/held.ts'
import { MARKER_ID } from '../settle/activity.ts'
import { surfaceOf } from './hit.ts'

// An animated outline adds nothing to the document: it takes no input, and no view or comparison can contain it.

const FRAMES: Keyframe[] = [
  { outline: '3px solid rgb(37 99 235 / 0.95)', outlineOffset: '1px' },
  { outline: '3px solid rgb(37 99 235 / 0.8)', outlineOffset: '3px', offset: 0.6 },
  { outline: '3px solid rgb(37 99 235 / 0)', outlineOffset: '7px' },
]

let shown: Animation | undefined

function elementFor(on: PageParams<'mark'>['on']): Element | undefined {
  if (on === 'target') return surfaceOf(lastHeld())
  return (on === 'focus' ? activeElement() : [...document.querySelectorAll(':hover')].at(-1)) ?? undefined
}

export function unmark(): void {
  shown?.cancel()
  shown = undefined
}

/** Shows the user where the agent has just acted. */
export function mark({ on, forMs }: PageParams<'mark'>): void {
  unmark()
  const element = elementFor(on)
  if (element)
    shown = Element.prototype.animate.call(element, FRAMES, { id: MARKER_ID, duration: forMs, easing: 'ease-out' })
}
