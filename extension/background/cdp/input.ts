import type { Protocol } from 'devtools-protocol'
import { messageOf, ToolError } from '../../../protocol/errors.ts'
import { type Keystroke, MODIFIER_KEYS, usesClipboard } from '../../../protocol/keys.ts'
import type { Point } from '../../../protocol/page-api.ts'
import { MODIFIERS, type Modifier } from '../../../protocol/tools/fields.ts'
import { flushBrowserEvents } from '../base/environment.ts'
import type { Operation } from '../base/operation.ts'
import type { HeldInput } from '../storage/records.ts'
import { macCommandOf } from './mac-commands.ts'
import { Pointing } from './pointing.ts'
import { type DebuggerSession, wasTurnedAway, wasUnderWay } from './session.ts'

type Button = 'left' | 'right' | 'middle'
export type ClickOptions = { button?: Button; double?: boolean; modifiers?: Modifier[]; holdMs?: number }

const MODIFIER_BITS: Record<Modifier, number> = { alt: 1, ctrl: 2, meta: 4, shift: 8 }
const BUTTON_BITS: Record<Button, number> = { left: 1, right: 2, middle: 4 }
/** A command that comes with a key takes the place of the key's own. This one, without a value, does nothing. */
const NO_COMMAND = 'defaultParagraphSeparator'

type InputDeps = {
  session: DebuggerSession
  isMac: boolean
  /** A part of the tab's record, so that the next worker can release what this one left down. */
  held: HeldInput
  save(): void
  hasTouchScreen(): boolean
  /** Gets the debugger back after Chrome has taken it. */
  regain(op: Operation): Promise<void>
}

type HeldKey = NonNullable<HeldInput['key']>

/** A key event carries at most three UTF-16 units of text. */
function hasLongText({ text = '' }: Keystroke): boolean {
  return text.length > 3
}

function bitsOf(modifiers: Modifier[] = []): number {
  return MODIFIERS.reduce((bits, modifier) => (modifiers.includes(modifier) ? bits | MODIFIER_BITS[modifier] : bits), 0)
}

/** Real pointer and key input for one tab. It knows what is down, so that nothing stays so. */
export class Input {
  /** Outside the page until the first move. */
  #pointer: Point = { x: -1, y: -1 }
  /** A native drag that has begun and has not been dropped. */
  #nativeDrag: Protocol.Input.DragData | undefined
  readonly #session: DebuggerSession
  readonly #held: HeldInput
  readonly #deps: InputDeps
  readonly #pointing: Pointing

  constructor(deps: InputDeps) {
    this.#session = deps.session
    this.#held = deps.held
    this.#deps = deps
    this.#pointing = new Pointing(deps.session, deps.hasTouchScreen)
  }

  /** The modifier of editing chords, such as "select all". */
  get commandKey(): Modifier {
    return this.#deps.isMac ? 'meta' : 'ctrl'
  }

  async move(op: Operation, point: Point, modifiers?: Modifier[]): Promise<void> {
    if (this.#held.button) Object.assign(this.#held.button, point)
    else await this.#measure(op)
    await this.#dispatch(op, () => [this.#mouse('mouseMoved', point, { modifiers: bitsOf(modifiers) })])
  }

  /** Sent in one go: Chrome keeps the order, and holds a lone move back until the next frame. */
  async click(
    op: Operation,
    point: Point,
    { button = 'left', double, modifiers, holdMs }: ClickOptions = {},
  ): Promise<void> {
    const isTap = this.#pointing.isFinger(button)
    if (holdMs) {
      if (!isTap) await this.move(op, point, modifiers)
      await this.press(op, point, modifiers, button)
      await op.pause(holdMs)
      return this.release(op, modifiers)
    }
    const shared = { button, modifiers: bitsOf(modifiers) }
    await this.#measure(op)
    await this.#dispatch(
      op,
      () => [
        isTap ? Promise.resolve() : this.#mouse('mouseMoved', point, { modifiers: shared.modifiers }),
        ...(double ? [1, 2] : [1]).flatMap((clickCount) => [
          this.#mouse('mousePressed', point, { ...shared, clickCount, buttons: BUTTON_BITS[button], force: 0.5 }),
          this.#mouse('mouseReleased', point, { ...shared, clickCount, buttons: 0 }).catch((error: unknown) => {
            if (!wasUnderWay(error)) this.#held.button = { button, ...point }
            throw error
          }),
        ]),
      ],
      1,
    )
  }

  /** Any input gives the page the real focus, which outlasts the debugger. This is the input that does nothing else. */
  takeFocus(): Promise<unknown> {
    return this.#mouse('mouseMoved', this.#pointer)
  }

  async press(op: Operation, point: Point, modifiers?: Modifier[], button: Button = 'left'): Promise<void> {
    await this.#measure(op)
    await this.#dispatch(op, () => {
      this.#held.button = { button, ...point }
      this.#deps.save()
      return [this.#mouse('mousePressed', point, { clickCount: 1, modifiers: bitsOf(modifiers) })]
    })
  }

  async wheel(op: Operation, point: Point, deltaX: number, deltaY: number, modifiers?: Modifier[]): Promise<void> {
    await this.#measure(op)
    await this.#dispatch(op, () => [
      this.#mouse('mouseMoved', point),
      this.#mouse('mouseWheel', point, { deltaX, deltaY, modifiers: bitsOf(modifiers) }),
    ])
  }

  /** Until the operation ends, a native drag that the page starts comes to `onStart`, and not to the system. */
  async interceptDrags(op: Operation, onStart: (data: Protocol.Input.DragData) => void): Promise<void> {
    const session = this.#session
    const stopListening = session.on('Input.dragIntercepted', ({ data }) => {
      this.#nativeDrag = data
      onStart(data)
    })
    op.onEnd(async () => {
      stopListening()
      const data = this.#nativeDrag
      this.#nativeDrag = undefined
      const cancelled = data && session.send('Input.dispatchDragEvent', { type: 'dragCancel', ...this.#pointer, data })
      await Promise.all([cancelled, session.send('Input.setInterceptDrags', { enabled: false })])
    })
    await op.do(() => session.send('Input.setInterceptDrags', { enabled: true }))
  }

  /** One step of a drag that the browser has taken over from the mouse. */
  async dragEvent(op: Operation, params: Protocol.Input.DispatchDragEventRequest): Promise<void> {
    await this.#dispatch(op, () => {
      // The browser lets go of the button by itself when the drag ends.
      if (params.type === 'drop') this.#held.button = this.#nativeDrag = undefined
      return [this.#session.send('Input.dispatchDragEvent', params)]
    })
  }

  /** Presses the keys in order, waits for `holdMs`, and lets them go in the reverse order. */
  async keys(op: Operation, strokes: Keystroke[], holdMs: number = 0): Promise<void> {
    const [only] = strokes
    if (only && strokes.length === 1 && holdMs === 0 && !hasLongText(only))
      return this.#dispatch(op, () => [...this.#keyDown(only), this.#releaseKey(only.modifiers)])
    for (const stroke of strokes) await this.#dispatch(op, () => this.#keyDown(stroke, true))
    await op.pause(holdMs)
    for (const { modifiers } of strokes.toReversed()) await this.#dispatch(op, () => [this.#releaseKey(modifiers)])
  }

  async release(op: Operation, modifiers?: Modifier[]): Promise<void> {
    await this.#dispatch(op, () => [this.#releaseButton({ modifiers: bitsOf(modifiers) })])
  }

  async releaseAll(): Promise<void> {
    if (!this.#session.isAttached || !(this.#held.key || this.#held.button)) return
    const keys = [this.#held.key, ...(this.#held.earlierKeys ?? [])].map(() => this.#releaseKey())
    await Promise.allSettled([...keys, this.#releaseButton()])
    this.#deps.save()
  }

  /** A key that `staysDown` is stored first, for the next worker if this one is stopped. */
  #keyDown(stroke: Keystroke, staysDown: boolean = false): Promise<unknown>[] {
    const { key, code, keyCode, text, modifiers } = stroke
    const identity = { key, code, windowsVirtualKeyCode: keyCode }
    this.#holdKeys([...this.#heldKeys, identity])
    if (staysDown) this.#deps.save()
    const menuCommand = this.#deps.isMac ? macCommandOf(stroke) : undefined
    const command = usesClipboard(stroke) ? NO_COMMAND : menuCommand
    const typed =
      text && !hasLongText(stroke)
        ? ({ type: 'keyDown', text, unmodifiedText: text } as const)
        : ({ type: 'rawKeyDown' } as const)
    const pressed = this.#session.send('Input.dispatchKeyEvent', {
      ...identity,
      ...typed,
      modifiers: bitsOf(modifiers),
      commands: command ? [command] : [],
    })
    return text && hasLongText(stroke)
      ? [pressed, pressed.then(() => this.#session.send('Input.insertText', { text }))]
      : [pressed]
  }

  /** Lets go of the key that went down last. */
  async #releaseKey(modifiers?: Modifier[]): Promise<void> {
    const { key } = this.#held
    if (!key) return
    this.#holdKeys(this.#heldKeys.slice(0, -1))
    const stillDown = modifiers?.filter((modifier) => modifier !== MODIFIER_KEYS[key.key])
    await this.#session
      .send('Input.dispatchKeyEvent', { type: 'keyUp', ...key, modifiers: bitsOf(stillDown) })
      .catch((error: unknown) => {
        if (!wasUnderWay(error)) this.#holdKeys([...this.#heldKeys, key])
        throw error
      })
  }

  get #heldKeys(): HeldKey[] {
    const { earlierKeys = [], key } = this.#held
    return key ? [...earlierKeys, key] : []
  }

  #holdKeys(keys: HeldKey[]): void {
    this.#held.key = keys.at(-1)
    this.#held.earlierKeys = keys.length > 1 ? keys.slice(0, -1) : undefined
  }

  async #releaseButton(flags: { modifiers?: number } = {}): Promise<void> {
    const { button } = this.#held
    if (!button) return
    this.#held.button = undefined
    await this.#mouse('mouseReleased', button, { button: button.button, clickCount: 1, ...flags }).catch(
      (error: unknown) => {
        if (!wasUnderWay(error)) this.#held.button = button
        throw error
      },
    )
  }

  #mouse(
    type: Protocol.Input.DispatchMouseEventRequest['type'],
    { x, y }: Point,
    more: Partial<Protocol.Input.DispatchMouseEventRequest> = {},
  ): Promise<unknown> {
    this.#pointer = { x, y }
    const down = this.#held.button && {
      button: this.#held.button.button,
      buttons: BUTTON_BITS[this.#held.button.button],
      force: 0.5,
    }
    return this.#pointing.send({ type, x, y, ...down, ...more })
  }

  async #measure(op: Operation): Promise<void> {
    const measured = this.#pointing.measure()?.catch(() => {})
    if (measured) await op.do(() => measured)
  }

  /**
   * `decisive` is the index of the command that the page acts on. Once that is under way it is never sent again, even if
   * the debugger is taken before the answer. If Chrome turned it away, it is sent when we have the debugger back.
   */
  async #dispatch(op: Operation, send: () => Promise<unknown>[], decisive: number = 0): Promise<void> {
    const { key, earlierKeys, button } = this.#held
    const outcomes = await op.sendInput(() => Promise.allSettled(send()))
    const failure = outcomes
      .filter((outcome) => outcome.status === 'rejected')
      .find(({ reason }) => !wasUnderWay(reason))
    if (!failure) return
    if (wasTurnedAway(failure.reason)) {
      const isUnsent = outcomes.indexOf(failure) <= decisive
      if (isUnsent) Object.assign(this.#held, { key, earlierKeys, button })
      await this.#deps.regain(op)
      return isUnsent ? this.#dispatch(op, send, decisive) : undefined
    }
    await op.do(flushBrowserEvents)
    throw new ToolError(
      'DEBUGGER_UNAVAILABLE',
      `Chrome refused the input: ${messageOf(failure.reason)} Look at the page before retrying.`,
    )
  }
}
