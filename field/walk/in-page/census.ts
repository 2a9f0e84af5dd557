import type { Address, Sighted } from '../sightings.ts'
import { isAtCentreOf, isHit } from './reach.ts'
import {
  hides,
  htmlOf,
  is,
  isEditable,
  isElement,
  isInside,
  lineage,
  parentOf,
  placeOf,
  resolve,
  textsIn,
} from './tree.ts'

function isOnScreen(control: Element): boolean {
  // The parts of a date field or a player are Chrome's own, and a link in an editor is text to be edited.
  const parent = parentOf(control)
  if (lineage(control).some((outer) => outer !== control && outer.matches('input, select, video, audio'))) return false
  if (parent && isEditable(parent) && is(control, 'a')) return false
  // A transparent field over a drawing of one is a control that a person sees.
  const drawn = control.matches('input, select') && parent ? parent : control
  return control.isConnected && isHit(control) && !lineage(drawn).some(hides)
}

/** Which of the controls in the accessibility tree are on screen, and which of those no view has listed yet. */
export class Census {
  readonly #controls: Set<Node>
  readonly #unlisted = new Map<Element, Sighted>()

  constructor(controls: Node[]) {
    this.#controls = new Set(controls)
    for (const [index, control] of controls.entries()) {
      if (isElement(control) && isOnScreen(control))
        this.#unlisted.set(control, {
          index,
          place: placeOf(control),
          text: textsIn(control)[0] ?? '',
          html: htmlOf(control),
        })
    }
  }

  /** Strikes off what a view has listed, and what has left the screen meanwhile. Gives the rest. */
  strike(addresses: Address[]): Sighted[] {
    const listed = addresses.flatMap(resolve)
    const exactly = new Set(listed)
    for (const control of this.#unlisted.keys()) {
      const isListed = exactly.has(control) || listed.some((other) => this.#standsFor(other, control))
      if (isListed || !isOnScreen(control)) this.#unlisted.delete(control)
    }
    return [...this.#unlisted.values()]
  }

  /** A view may list a control by its wrapper or its inside, if using that is the same as using the control. */
  #standsFor(listed: Element, control: Element): boolean {
    if (is(listed, 'label')) return listed.control === control
    if (!isInside(control, listed) && !isInside(listed, control)) return false
    // A disabled control may let the pointer through to its wrapper.
    if (getComputedStyle(listed).pointerEvents === 'none' && control.firstElementChild === listed) return true
    const isEditorsInput = (is(control, 'textarea') || isEditable(control)) && !this.#controls.has(listed)
    return isEditorsInput || (isInside(control, listed) ? isAtCentreOf(control, listed) : isAtCentreOf(listed, control))
  }
}
