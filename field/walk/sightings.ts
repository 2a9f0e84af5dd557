import { z } from 'zod'

// What the observer sees in a page. Every time is in milliseconds of the wall clock.

const changeSchema = z.object({
  sign: z.enum(['+', '-']),
  /** `text` is plain text, `label` is text in a control, and `entry` is text in an editor. */
  kind: z.enum(['text', 'label', 'entry', 'control', 'address']),
  text: z.string(),
  /** The tags and classes around it, which a page that redraws it keeps. */
  place: z.string(),
  /** When its part of the DOM began to change. Absent if only a style or a field's value did it. */
  at: z.number().optional(),
  /** The same text was nowhere on the page before. */
  isNew: z.boolean(),
})
export type Change = z.infer<typeof changeSchema>

/** A moment at which the page's code ran, and when that was asked for. */
export const wakeSchema = z.object({
  kind: z.enum(['input', 'timer', 'request', 'task']),
  label: z.string(),
  begunAt: z.number(),
  from: z.number(),
  to: z.number(),
})
export type Wake = z.infer<typeof wakeSchema>

/** How the page differs from the look before. */
export const lookSchema = z.object({
  /** When the document began, which also tells it from others. */
  document: z.number(),
  url: z.string(),
  at: z.number(),
  changes: z.array(changeSchema),
  /** The DOM has changed, whether or not that shows in `changes`. */
  hasMutated: z.boolean(),
  inputs: z.array(wakeSchema),
  isLoading: z.boolean(),
  /** When the latest of the running animations that have an end began. */
  animatingSince: z.number().optional(),
  isFocusInField: z.boolean(),
})
export type Look = z.infer<typeof lookSchema>

/** `hit`: a hit test finds it. `covered`: something else takes the pointer. `away`: off screen, clipped or not drawn. */
const reachSchema = z.enum(['hit', 'covered', 'away', 'gone'])
export type Reach = z.infer<typeof reachSchema>

/** The element that a step works on. */
export const heldSchema = z.object({
  reach: reachSchema,
  html: z.string(),
  text: z.string(),
  /** An input's type, or `textarea`, `select` or `editor`. */
  field: z.string().optional(),
  /** The whole value of a form field, or the labels of the chosen options. */
  value: z.string().optional(),
  /** The text around it, where a picker may show its choice. */
  surroundings: z.string(),
  options: z.array(z.string()),
  href: z.string().optional(),
  isDisabled: z.boolean(),
  isExpanded: z.boolean(),
  isReadOnly: z.boolean(),
  isAvoided: z.boolean(),
  /** Whether the latest press of a mouse button since it was picked reached it. */
  gotPress: z.boolean().optional(),
  gotClick: z.boolean(),
})
export type Held = z.infer<typeof heldSchema>

/** A list or an editor that draws only a part of what it holds, or a field whose value a view has to cut. */
export const undrawnSchema = z.object({
  evidence: z.string(),
  /** False where the empty stretch is short enough to be mere spacing. */
  isCertain: z.boolean(),
  isLongValue: z.boolean().optional(),
  isOnScreen: z.boolean(),
  /** It is the held element, or lies in it, or is the editor around it. */
  isHeld: z.boolean(),
  html: z.string(),
})
export type Undrawn = z.infer<typeof undrawnSchema>

/** A control on screen, by its place among those that were asked about, with the first text in it. */
export const sightedSchema = z.object({ index: z.number(), place: z.string(), text: z.string(), html: z.string() })
export type Sighted = z.infer<typeof sightedSchema>

/** A list or table on screen, with the texts that it shows. */
export const listSchema = z.object({ selector: z.string(), texts: z.array(z.string()), html: z.string() })
export type List = z.infer<typeof listSchema>

/** Where a view says that a control is. */
export type Address = { selector: string; isInFrame: boolean }
