import { activeElement, attribute, closest, matches } from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import type { Scope } from '../dom/scope.ts'
import { isVisible } from '../dom/visibility.ts'
import type { Activity } from './activity.ts'

/** `others` is how many more fields of the form are invalid. */
export type Refusal = { field: Element; reason: string; others: number }

/**
 * Notices that the browser has refused to send a form. It says why in a bubble that is no part of the page. A script's
 * `checkValidity` sends the same events and shows nothing, so a refusal is known by the focus, which goes to the field.
 */
export class Refusals {
  /** The latest click or Enter. */
  #attempt: { at: number; target: EventTarget | undefined; isClick: boolean; invalid: Map<Element, Event> } | undefined

  constructor(scope: Scope, activity: Activity) {
    scope.listen(window, 'click', (event) => this.#onAttempt(event))
    scope.listen(window, 'keydown', (event: KeyboardEvent) => {
      this.#attempt = undefined
      if (event.key === 'Enter') this.#onAttempt(event)
    })
    // These events do not leave their shadow root.
    activity.met.listen((root) => {
      const tree = root === document ? window : root
      scope.listen(tree, 'invalid', (event) => {
        if (event.target instanceof Element) this.#attempt?.invalid.set(event.target, event)
      })
      scope.listen(tree, 'submit', () => this.#attempt?.invalid.clear())
    })
  }

  since(startedAt: number): Refusal | undefined {
    const attempt = this.#attempt
    if (!attempt || attempt.at < startedAt) return undefined
    const fields = [...attempt.invalid].flatMap(([field, { defaultPrevented }]) =>
      defaultPrevented || !field.isConnected || !matches(field, ':invalid') ? [] : [field],
    )
    const focus = activeElement()
    const isShown = (field: Element): boolean =>
      focus !== undefined && !!closest(focus, (at) => at === field) && !(attempt.isClick && attempt.target === field)
    // The browser also refuses for a field that it cannot show.
    const button = attempt.target instanceof Element && closest(attempt.target, (at) => matches(at, 'button, input'))
    const submits = button && isSubmitter(button)
    const field = fields.find(isShown) ?? (submits ? fields.find((hidden) => !isVisible(hidden)) : undefined)
    if (!field) return undefined
    const hint = isFormField(field) && field.validity.patternMismatch ? attribute(field, 'title') : ''
    const reason = `${isFormField(field) ? field.validationMessage : 'It is invalid.'} ${hint ?? ''}`.trim()
    return { field, reason, others: fields.length - 1 }
  }

  #onAttempt(event: Event): void {
    const isClick = event.type === 'click'
    this.#attempt = { at: performance.now(), target: event.composedPath()[0], isClick, invalid: new Map() }
  }
}

function isSubmitter(element: Element): boolean {
  const isButton = element instanceof HTMLButtonElement || element instanceof HTMLInputElement
  return isButton && element.type === 'submit' && !element.formNoValidate && element.form?.noValidate === false
}
