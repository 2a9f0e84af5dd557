import { z } from 'zod'
import type { Envelope } from '../envelope.ts'
import { graphemes, parseChord } from '../keys.ts'
import { LIMITS } from '../limits.ts'
import { MASK } from '../text.ts'
import { argument, isBlank } from './argument.ts'
import { declare, type Infer } from './declaration.ts'
import {
  asAction,
  count,
  deltaX,
  deltaY,
  fieldValue,
  focused,
  inFrame,
  inTab,
  locator,
  type Modifier,
  modifiers,
  optionalLocator,
  optionalName,
  optionalSelector,
  optionalTypedText,
  selector,
  typedText,
} from './fields.ts'
import { line, type Rendering } from './rendering.ts'

const REPEAT_MS = 500
const CHARACTER_MS = 20
const PATH_MS = 50
const KEY_HELP = 'one character, or a name such as Enter, Tab or ArrowDown'

const onElement = { ...inTab, selector }
const common = { ...inFrame, ...asAction }
const holdMs = z.int().min(0).max(LIMITS.holdMs).optional()
const pixel = z.number().min(0).optional()
const dragEnd = argument(pixel, "where a drag ends, in the image's pixels")

export const scrolledSchema = z.object({ x: z.number(), y: z.number(), atEnd: z.boolean() })

const uploadFileSchema = z.object({ name: z.string(), type: z.string(), size: z.number(), lastModified: z.number() })
export type UploadFile = z.infer<typeof uploadFileSchema>

const heldValue = z.union([z.string(), z.array(z.string())]).optional()
/** What a field was given, and what it holds now. A secret field's values are `MASK`. */
const readback = { expected: heldValue, actual: heldValue, matches: z.boolean().optional() }

function renderMatches(matches: boolean, { ok, actual }: Envelope & Infer<typeof readback>): Rendering {
  if (matches) return {}
  return {
    facts: [ok && line`the page changed the value`],
    content: [actual !== undefined && `now holds: ${JSON.stringify(actual)}`],
  }
}

/** The values are worth their tokens only where they differ. */
const renderReadback = { expected: (): Rendering => ({}), actual: (): Rendering => ({}), matches: renderMatches }

function repeatsMs({ count = 1, holdMs = 0 }: { count?: number; holdMs?: number }): number {
  return (count - 1) * REPEAT_MS + count * holdMs
}

type Chord = { key?: string; modifiers?: Modifier[]; with?: string[] }

function checkKey({ key, modifiers = [], with: others = [] }: Chord): undefined {
  if (key !== undefined) parseChord([...others, key], modifiers)
}

/** A single character that is typed may be a part of a password. */
function isCommandKey({ key = '', modifiers = [] }: Chord): boolean {
  return graphemes(key).length > 1 || modifiers.some((name) => name !== 'shift')
}

type Pointing = { action: string; path?: number[]; text?: string; key?: string } & Partial<
  Record<'x' | 'y' | 'toX' | 'toY' | 'deltaX' | 'deltaY', number>
>

function pointProblem({ action, x, y, toX, toY, deltaX, deltaY, text, key, path }: Pointing): string | undefined {
  if (path && action !== 'drag') return 'takes path only with action drag'
  if (path && path.length % 2 === 1) return 'needs an x and a y for each point of path'
  if (action === 'type' || action === 'key') {
    if ((x ?? y) !== undefined) return `with action ${action} takes no x or y: it goes to the focused element`
    if (action === 'type') return text ? undefined : 'with action type needs text'
    return key ? undefined : 'with action key needs key'
  }
  if (x === undefined || y === undefined) return `with action ${action} needs x and y`
  if (action === 'drag' && (toX === undefined || toY === undefined)) return 'with action drag needs toX and toY'
  return action === 'scroll' && !deltaX && !deltaY ? 'with action scroll needs deltaX or deltaY' : undefined
}

export const ACTION_TOOLS = {
  click: declare({
    description:
      'Click. selector is a ref (e12), CSS or text=Save. Actions wait for the page, then return what changed, or only the observe selector.',
    effect: 'acts',
    risk: 'destructive',
    example: "t1abc 'text=Add to basket' --observe '#total'",
    shape: {
      ...onElement,
      count,
      button: argument(z.enum(['left', 'right', 'middle']).optional(), 'the mouse button'),
      double: argument(z.boolean().optional(), 'a double click'),
      modifiers,
      holdMs: argument(holdMs, 'milliseconds to hold the button down'),
      ...common,
    },
    check: ({ double, holdMs }) => (double && holdMs ? 'takes double or holdMs, not both' : undefined),
    extraMs: repeatsMs,
    requested: ({ count }) => count,
    isStep: true,
    icon: 'pointer',
    verbs: ['click', 'Clicking', 'Clicked'],
  }),
  hover: declare({
    description: 'Move the pointer onto an element.',
    effect: 'acts',
    risk: 'harmless',
    example: 't1abc e12',
    shape: { ...onElement, ...common },
    isStep: true,
    icon: 'pointer',
    verbs: ['point at', 'Pointing at', 'Pointed at'],
  }),
  press_key: declare({
    description:
      'Press one character or named key (Enter, ArrowDown), in selector or where the focus is. with holds more keys down.',
    effect: 'acts',
    risk: 'destructive',
    example: 't1abc a --modifiers ctrl',
    shape: {
      ...inTab,
      key: argument(locator, KEY_HELP, { isSensitive: true }),
      selector: focused,
      modifiers,
      count,
      holdMs: argument(holdMs, 'milliseconds to hold the key down'),
      with: argument(z.array(locator).max(LIMITS.heldKeys).optional(), 'further keys to hold down meanwhile', {
        isSensitive: true,
      }),
      ...common,
    },
    check: checkKey,
    extraMs: repeatsMs,
    requested: ({ count }) => count,
    isStep: true,
    icon: 'keys',
    verbs: ['press', 'Pressing', 'Pressed'],
    summary: ({ key, modifiers = [] }) => [...modifiers, key === MASK ? 'a key' : key].join('+'),
    reveals: { key: isCommandKey },
  }),
  fill: declare({
    description: "Replace a field's or editor's value. Checkboxes take true or false, dates ISO. Never submits.",
    effect: 'acts',
    risk: 'destructive',
    example: "t1abc e4 Ada --observe '#total'",
    shape: {
      ...onElement,
      value: argument(fieldValue, 'the new value; an empty one clears the field', {
        isSensitive: true,
        meansBlank: () => true,
      }),
      ...common,
    },
    isStep: true,
    output: readback,
    render: renderReadback,
    icon: 'keys',
    verbs: ['fill', 'Filling', 'Filled'],
    reveals: { value: (_, { expected }) => expected !== undefined && !expected.includes(MASK) },
  }),
  type: declare({
    description: 'Type key by key. Prefer fill.',
    effect: 'acts',
    risk: 'destructive',
    example: "t1abc 'Hello there' --selector e4",
    shape: { ...inTab, text: typedText, selector: focused, ...common },
    extraMs: ({ text }) => text.length * CHARACTER_MS,
    isStep: true,
    icon: 'keys',
    verbs: ['type in', 'Typing in', 'Typed in'],
  }),
  select: declare({
    description: 'Choose by value or label in a select, combobox or listbox.',
    effect: 'acts',
    risk: 'destructive',
    example: 't1abc e7 France',
    shape: {
      ...onElement,
      // An empty choice is meant, unless the other argument holds the choice.
      value: argument(fieldValue.optional(), "the option's value or label", {
        isPositional: true,
        meansBlank: (value, given) => value !== '' || isBlank(given.values),
      }),
      values: argument(z.array(fieldValue).optional(), 'the options to choose, in a multiple choice', {
        meansBlank: (values, given) => values !== '' && typeof given.value !== 'string',
      }),
      ...common,
    },
    check: ({ value, values }) =>
      (value === undefined) === (values === undefined) ? 'needs either value or values' : undefined,
    isStep: true,
    output: readback,
    render: renderReadback,
    icon: 'pointer',
    verbs: ['choose in', 'Choosing in', 'Chose in'],
  }),
  scroll: declare({
    description: "Scroll the page or selector's scroller by pixels, or without a delta bring selector into view.",
    effect: 'acts',
    risk: 'harmless',
    example: 't1abc --delta-y -600',
    shape: { ...inTab, selector: optionalSelector, deltaY, deltaX, ...common },
    check: ({ selector, deltaX, deltaY }) =>
      (selector ?? deltaX ?? deltaY) === undefined ? 'needs selector, deltaY or deltaX' : undefined,
    isStep: true,
    output: { scrolled: scrolledSchema.optional() },
    render: {
      scrolled: ({ x, y, atEnd }) => ({
        facts: [line`moved ${Math.round(x)},${Math.round(y)}`, atEnd && line`at the end`],
      }),
    },
    icon: 'pointer',
    verbs: ['scroll', 'Scrolling', 'Scrolled'],
  }),
  drag: declare({
    description: 'Drag onto the selector in to, or by pixels.',
    effect: 'acts',
    risk: 'destructive',
    example: "t1abc e5 --to '#done'",
    shape: {
      ...onElement,
      to: argument(optionalName, 'a selector for where to drop'),
      deltaX,
      deltaY,
      holdMs: argument(holdMs, 'milliseconds between the press and the first move'),
      ...common,
    },
    extraMs: ({ holdMs = 0 }) => holdMs,
    check: ({ to, deltaX, deltaY }) => (to || deltaX || deltaY ? undefined : 'needs to, deltaX or deltaY'),
    icon: 'pointer',
    verbs: ['drag', 'Dragging', 'Dragged'],
  }),
  upload: declare({
    description: 'Give project files to a file input, upload button or drop zone.',
    effect: 'acts',
    risk: 'destructive',
    example: 't1abc e9 photo.png notes.pdf',
    shape: {
      ...onElement,
      paths: argument(z.array(locator).min(1).max(LIMITS.uploadFiles), 'files, from the project root'),
      ...common,
    },
    // The host has checked these files, and `readUpload` gives their bytes.
    prepared: { files: z.array(uploadFileSchema) },
    icon: 'file',
    verbs: ['upload', 'Uploading', 'Uploaded'],
    summary: ({ paths }) => paths.join(', '),
  }),
  point: declare({
    description:
      'Act at pixels of the latest screenshot, once per token. A drag passes path (x,y,x,y). match=target ignores animation elsewhere. For when no selector works.',
    effect: 'acts',
    risk: 'destructive',
    example: 't1abc s4f09a2 click --x 412 --y 230',
    shape: {
      ...inTab,
      token: argument(locator, 'from the latest screenshot of the viewport'),
      action: argument(z.enum(['click', 'move', 'drag', 'scroll', 'type', 'key']), 'what to do there'),
      x: argument(pixel, "from the left, in the image's pixels"),
      y: argument(pixel, "from the top, in the image's pixels"),
      toX: dragEnd,
      toY: dragEnd,
      path: argument(
        z
          .array(z.number().min(0))
          .max(2 * LIMITS.pathPoints)
          .optional(),
        'points that a drag passes on its way, as x, y, x, y',
      ),
      deltaX,
      deltaY,
      text: optionalTypedText,
      key: argument(optionalLocator, KEY_HELP, { isSensitive: true }),
      modifiers,
      match: argument(
        z.enum(['viewport', 'target']).optional(),
        'what must be unchanged since the screenshot (default: viewport)',
      ),
      ...asAction,
    },
    check: (args) => pointProblem(args) ?? checkKey(args),
    extraMs: ({ text = '', path = [] }) => text.length * CHARACTER_MS + path.length * PATH_MS,
    icon: 'pointer',
    verbs: ['act at', 'Acting at', 'Acted at'],
    summary: () => 'a spot in the screenshot',
    reveals: { key: isCommandKey },
  }),
}
