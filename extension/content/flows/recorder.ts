import type { Gesture, Moment } from '../../../protocol/flows/recording.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageNotice } from '../../../protocol/page-api.ts'
import { MASK } from '../../../protocol/text.ts'
import type { Locator } from '../../../protocol/trace.ts'
import { activeElement, closest, matches } from '../dom/dom.ts'
import { forgetMemos } from '../dom/memo.ts'
import { Scope } from '../dom/scope.ts'
import type { InputContext } from '../input/context.ts'
import { isEditable } from '../input/focus.ts'
import { elementAt } from '../input/hit.ts'
import { deliver } from '../link/notify.ts'
import { takesText } from '../secrets/detection.ts'
import { roleOf } from '../semantics/clickables.ts'
import { editorOf } from '../semantics/code-editors.ts'
import { isFileInput, isNativeToggle, wholeValue } from '../semantics/controls.ts'
import { locatorOf } from '../semantics/locator.ts'
import { ariaRole, editorAround } from '../semantics/roles.ts'
import { showIndicator } from './indicator.ts'

type Described = { element: Element; target: Locator }

const DRAG_PX = 10
const MODIFIERS = { ctrlKey: 'ctrl', shiftKey: 'shift', altKey: 'alt', metaKey: 'meta' } as const
/** In a field, these only edit its text. */
const EDITING_CHORD = /^([acvxyz]|Arrow\w+|Home|End|Backspace|Delete)$/i

function modifiersOf(event: MouseEvent | KeyboardEvent): Gesture['args'] {
  const modifiers = Object.entries(MODIFIERS).flatMap(([flag, name]) => (Reflect.get(event, flag) ? name : []))
  return modifiers.length > 0 ? { modifiers } : {}
}

function now(): Moment {
  return { at: Date.now(), url: window === top ? location.href : undefined }
}

function fieldOf(element: Element | undefined): Element | undefined {
  if (!element || !(takesText(element) || isEditable(element))) return undefined
  return editorAround(element) ?? editorOf(element)
}

/** Turns what the user does in a document into steps. A field gives one step, when the user is done with it. */
export class Recorder {
  readonly #page: InputContext
  #scope: Scope | undefined
  #pressed: (Described & { x: number; y: number }) | undefined
  /** Described as it was before the first edit. */
  #edited: Described | undefined
  /** A checkbox changes only after the page's handlers of its click have run. */
  #clicked: Moment | undefined
  #delivered: Promise<unknown> = Promise.resolve()

  constructor(page: InputContext) {
    this.#page = page
    page.scope.onEnd(() => this.#scope?.end())
  }

  start(): void {
    this.#scope ??= this.#listen()
  }

  /** Resolves once the worker has everything, also what the user was still typing. */
  async stop(): Promise<void> {
    if (this.#scope) this.#page.announcements.look()
    this.#send(undefined)
    this.#scope?.end()
    this.#scope = undefined
    await this.#delivered
  }

  #listen(): Scope {
    const scope = new Scope()
    const on = <Kind extends Event>(type: string, handle: (event: Kind) => void): void =>
      scope.listen(window, type, (event: Kind) => {
        if (!event.isTrusted || this.#page.driver.isAgentInput) return
        forgetMemos()
        // A message that has just come belongs to the step before.
        this.#page.announcements.look()
        handle(event)
        forgetMemos()
      })
    on('pointerdown', (event: PointerEvent) => this.#onPress(event))
    on('pointerup', (event: PointerEvent) => this.#onRelease(event))
    on('drop', (event: DragEvent) => this.#onRelease(event))
    on(
      'dblclick',
      () =>
        this.#pressed &&
        !fieldOf(this.#pressed.element) &&
        this.#send({ tool: 'click', args: { double: true }, target: this.#pressed.target }),
    )
    on('keydown', (event: KeyboardEvent) => this.#onKey(event))
    // Enter in a one-line field edits nothing, though it is announced as an edit.
    on('beforeinput', ({ inputType }: InputEvent) => inputType !== 'insertLineBreak' && this.#onEdit())
    for (const type of ['input', 'paste']) on(type, () => this.#onEdit())
    on('click', () => {
      this.#clicked = now()
    })
    on('change', (event) => this.#onChange(event))
    for (const type of ['focusout', 'pagehide']) on(type, () => this.#send(undefined))
    this.#page.activity.startObserving()
    scope.onEnd(this.#page.announcements.shown.listen((text) => this.#tell({ kind: 'message', text })))
    if (window === top) showIndicator(scope)
    return scope
  }

  #describe(element: Element): Described {
    return { element, target: locatorOf(this.#page, element) }
  }

  #controlAt({ clientX: x, clientY: y }: MouseEvent): Element | undefined {
    const hit = elementAt({ x, y })
    const label = hit && closest(hit, (at) => at instanceof HTMLLabelElement)
    this.#page.probe.forgetListeners()
    const control = hit && closest(hit, (at) => roleOf(this.#page, at) !== undefined)
    return (
      (label instanceof HTMLLabelElement && !matches(control ?? label, 'a, button') && label.control) || control || hit
    )
  }

  #tell(notice: PageNotice): void {
    this.#delivered = Promise.all([this.#delivered, deliver(notice)])
  }

  #send(gesture: Gesture | undefined, moment: Moment = now()): void {
    for (const one of [this.#takeTyped(), gesture]) if (one) this.#tell({ kind: 'gesture', gesture: one, moment })
  }

  #takeTyped(): Gesture | undefined {
    const edited = this.#edited
    this.#edited = undefined
    if (!edited) return undefined
    const { element, target } = edited
    if (this.#page.secrets.isSecret(element)) return { tool: 'fill', args: { value: MASK }, target, isSecret: true }
    const value = this.#page.redactor.redact(wholeValue(this.#page, element) ?? '')
    return value.length > LIMITS.readChars
      ? { tool: 'point', args: {}, target }
      : { tool: 'fill', args: { value }, target }
  }

  #onPress(event: PointerEvent): void {
    this.#send(undefined)
    const element = this.#controlAt(event)
    this.#pressed = element && { ...this.#describe(element), x: event.clientX, y: event.clientY }
    if (event.button === 2 && this.#pressed && !fieldOf(element))
      this.#send({ tool: 'click', args: { button: 'right' }, target: this.#pressed.target })
  }

  #onRelease(event: MouseEvent): void {
    const pressed = this.#pressed
    if (!pressed || event.button !== 0 || matches(pressed.element, 'html, body')) return
    const { element, target } = pressed
    // These tell of themselves as they change.
    const isPlainField = fieldOf(element) && ariaRole(element) !== 'combobox' && !matches(element, '[readonly]')
    if (
      isPlainField ||
      matches(
        element,
        'select, option, input:is([type=checkbox], [type=radio], [type=range], [type=color], [type=file])',
      )
    )
      return
    const [deltaX, deltaY] = [Math.round(event.clientX - pressed.x), Math.round(event.clientY - pressed.y)]
    if (Math.hypot(deltaX, deltaY) < DRAG_PX) {
      this.#send({ tool: target.role === 'canvas' ? 'point' : 'click', args: modifiersOf(event), target })
    } else if (getSelection()?.isCollapsed !== false) {
      const goal = this.#controlAt(event)
      const other = goal && goal !== element ? locatorOf(this.#page, goal) : undefined
      this.#send(
        other?.name || other?.text
          ? { tool: 'drag', args: {}, target, other }
          : { tool: 'drag', args: { deltaX, deltaY }, target },
      )
    }
  }

  #onKey(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, isComposing } = event
    const focused = activeElement()
    const field = fieldOf(focused)
    const isChord = ctrlKey || metaKey
    if (
      isComposing ||
      /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Tab)$/.test(key) ||
      (focused && matches(focused, 'select, [type=checkbox], [type=radio], [type=range]') && key !== 'Enter')
    )
      return
    if (
      !field &&
      focused &&
      /^(Enter| )$/.test(key) &&
      !isChord &&
      matches(focused, 'a[href], button, summary, [type=submit], [role=button]')
    ) {
      this.#send({ tool: 'click', args: {}, target: locatorOf(this.#page, focused) })
      return
    }
    const isOneLine = field instanceof HTMLInputElement
    const picks = field !== undefined && ariaRole(field) === 'combobox' && /^Arrow(Up|Down)$/.test(key)
    const isCommand = isChord
      ? !EDITING_CHORD.test(key) && !event.altKey
      : key === 'Escape' || (key === 'Enter' && (isOneLine || !field)) || picks
    const gesture: Gesture = { tool: 'press_key', args: { key, ...modifiersOf(event) } }
    const moment = now()
    if (isCommand) this.#send(gesture)
    else if (key === 'Enter' && field) this.#sendIfSubmitted(field, gesture, moment)
    // A key that the page takes for itself is a shortcut. Any other has only scrolled.
    else if (!field) this.#scope?.defer(() => event.defaultPrevented && this.#send(gesture, moment))
  }

  /** In a chat's box, Enter sends the text and empties the box. Elsewhere it is a part of the text. */
  #sendIfSubmitted(field: Element, enter: Gesture, moment: Moment): void {
    const edited = this.#edited
    const typed = this.#takeTyped()
    this.#edited = edited
    this.#scope?.defer(() => {
      forgetMemos()
      if (!typed || (field.isConnected && wholeValue(this.#page, field)?.trim())) return
      this.#edited = undefined
      for (const gesture of [typed, enter]) this.#send(gesture, moment)
    })
  }

  #onEdit(): void {
    const field = fieldOf(activeElement())
    if (!field || field === this.#edited?.element) return
    this.#send(undefined)
    this.#edited = this.#describe(field)
    this.#tell({ kind: 'gesture', moment: now() })
  }

  #onChange(event: Event): void {
    const [element] = event.composedPath()
    if (!(element instanceof HTMLInputElement || element instanceof HTMLSelectElement) || takesText(element)) return
    const { target } = this.#pressed?.element === element ? this.#pressed : this.#describe(element)
    const field: Element = element
    if (field instanceof HTMLSelectElement) {
      const labels = [...field.selectedOptions].map(({ label }) => label)
      this.#send({ tool: 'select', args: field.multiple ? { values: labels } : { value: labels[0] ?? '' }, target })
    } else if (isNativeToggle(field))
      this.#send({ tool: 'fill', args: { value: `${field.checked}` }, target }, this.#clicked)
    // The browser does not say where a chosen file is.
    else
      this.#send(
        isFileInput(field)
          ? { tool: 'point', args: {}, target }
          : { tool: 'fill', args: { value: wholeValue(this.#page, field) ?? '' }, target },
      )
  }
}
