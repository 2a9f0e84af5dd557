import { z } from 'zod'
import { scrolledSchema } from '../result.ts'
import { locatorSchema } from '../trace.ts'
import { method, none } from './method.ts'

const pointSchema = z.object({ x: z.number(), y: z.number() })
export type Point = z.infer<typeof pointSchema>
export const boxSchema = pointSchema.extend({ width: z.number(), height: z.number() })
export type Box = z.infer<typeof boxSchema>

/** An action holds its element under one of these names between calls. */
export type Slot = 'target' | 'other'
/** What to stop. `editedField` holds the user's text, so no link may take the page away. */
export type Interception = {
  popups: boolean
  downloads: boolean
  editedField?: string
  fillsChooser?: boolean
  /** The input is to give a file, so its windows and downloads are handed to the worker. */
  catchesFile?: boolean
}

export const INPUT_METHODS = {
  /** Input from now until `endInput` is the agent's. */
  beginInput: method<Interception>()(none),
  endInput: method<null>()(none),
  locate: method<{ selector: string; slot: Slot; need: 'visible' | 'enabled' }>()(locatorSchema),
  aim: method<{ slot: Slot; repeat?: boolean; middleButton?: boolean }>()(pointSchema),
  /** `mayFlicker`: the element is an image from a style sheet, which has no size while one for hovering loads. */
  guardClick: method<null>()(z.object({ mayFlicker: z.boolean() })),
  guardKeys: method<null>()(none),
  /** Keeps the next press from the page if it comes late, whatever it lands on. */
  guardPoint: method<null>()(none),
  cameLate: method<null>()(z.object({ patienceMs: z.number() }).nullable()),
  restsOnTarget: method<null>()(z.boolean()),
  /** Waits for as long as Chrome drops the input to a new page. `aim` does so by itself. */
  untilTakesInput: method<null>()(none),
  pointerIsAt: method<Point>()(z.boolean()),
  clickVerdict: method<null>()(z.object({ note: z.string().optional() })),
  /** The visible centre of a held element, with no hit check: during a drag the dragged thing covers everything. */
  centre: method<{ slot: Slot }>()(pointSchema),
  reveal: method<null>()(z.object({ box: boxSchema, fits: z.boolean(), isCut: z.boolean() })),
  scroll: method<{ held: boolean; deltaX?: number; deltaY?: number }>()(none),
  /** How far the last scroll went, and whether that is the end now that the page has answered it. Null if the page scrolled by its own means. */
  scrolled: method<null>()(scrolledSchema.nullable()),
  focus: method<{ repeat?: boolean; forTyping?: boolean }>()(none),
  /** `isBox`: a field for one or two characters, as in a row of code boxes. */
  focused: method<null>()(
    z.object({
      secret: z.boolean(),
      editable: z.boolean(),
      isBox: z.boolean().optional(),
      box: boxSchema.optional(),
      frameKey: z.number().optional(),
    }),
  ),
  /** From now on, a key that would land outside the field that is being typed in is kept from the page. */
  beginTyping: method<null>()(none),
  /** `entered` comes when it is done: what the keys added to a plain field, if that can be told. */
  typingState: method<{ isDone: boolean }>()(
    z.object({ hasStrayed: z.boolean(), wasKeyStopped: z.boolean(), entered: z.string().optional() }),
  ),
  focusWindow: method<null>()(none),
  mark: method<{ on: 'target' | 'pointer' | 'focus'; forMs: number }>()(none),
  unmark: method<null>()(none),
  /** Draws every secret field as dots, or again as the page has it. */
  coverSecrets: method<boolean>()(none),
  back: method<null>()(none),
  forward: method<null>()(none),
}

export const FRAME_METHODS = {
  /** In a child frame: its index among its parent's frames, or -1 after posting `nonce` to the parent instead. */
  announceToParent: method<{ nonce: string }>()(z.number()),
  keyOfChild: method<{ index: number; nonce: string; url?: string }>()(z.number().nullable()),
  frameIsVisible: method<{ key: number }>()(z.boolean()),
  /** A point of a child frame in this document's viewport. With `check` it is scrolled into view and hit-tested. */
  liftPoint: method<{ key: number; point: Point; check: boolean }>()(pointSchema),
  frameUnder: method<Point>()(z.object({ key: z.number(), point: pointSchema }).nullable()),
  checkFrame: method<{ key: number; need: 'visible' | 'enabled' }>()(none),
  revealFrame: method<{ key: number }>()(none),
}
