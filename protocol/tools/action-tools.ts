import { z } from 'zod'
import type { Envelope } from '../envelope.ts'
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
  modifiers,
  optionalName,
  optionalSelector,
  selector,
  typedText,
} from './fields.ts'
import { CHARACTER_MS, checkKey, isCommandKey, KEY_HELP } from './key-arguments.ts'
import { point } from './point.ts'
import { line, type Rendering } from './rendering.ts'

const REPEAT_MS = 500

const onElement = { ...inTab, selector }
const common = { ...inFrame, ...asAction }
const holdMs = z.int().min(0).max(LIMITS.holdMs).optional()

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

export const ACTION_TOOLS = {
  click: declare({
    description:
      'Click an element. selector is a ref (e12), CSS or text=Save. Actions wait, then return what changed, or only the observe selector.',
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
    description: 'Hover over an element.',
    effect: 'acts',
    risk: 'harmless',
    example: 't1abc e12',
    shape: { ...onElement, ...common },
    isStep: true,
    icon: 'pointer',
    verbs: ['point at', 'Pointing at', 'Pointed at'],
  }),
  press_key: declare({
    description: 'Press a key (a, Enter) in selector or at the focus. Keys in `with` are held down.',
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
    description:
      "Replace a field's or editor's value. Checkboxes take true or false, dates ISO. Never submits. secret names a stored password or code.",
    effect: 'acts',
    risk: 'destructive',
    example: "t1abc e4 Ada --observe '#total'",
    shape: {
      ...onElement,
      value: argument(fieldValue.optional(), 'the new value; an empty one clears the field', {
        isSensitive: true,
        isPositional: true,
        meansBlank: (_, given) => isBlank(given.secret),
      }),
      // A model may give the password itself for its name.
      secret: argument(optionalName, 'the name of a stored secret, in place of value', { isSensitive: true }),
      ...common,
    },
    check: ({ value, secret }) =>
      (value === undefined) === (secret === undefined) ? 'needs either value or secret' : undefined,
    extraMs: ({ secret }) => (secret === undefined ? 0 : LIMITS.secretCommandMs),
    isStep: true,
    output: readback,
    render: renderReadback,
    icon: 'keys',
    verbs: ['fill', 'Filling', 'Filled'],
    reveals: {
      value: (_, { expected }) => expected !== undefined && !expected.includes(MASK),
      secret: (_, { expected }) => expected !== undefined,
    },
  }),
  edit_text: declare({
    description: 'Replace the one occurrence of find in a field or editor. Without replace, select it.',
    effect: 'acts',
    risk: 'destructive',
    example: "t1abc e4 'port = 80' --replace 'port = 8080'",
    shape: {
      ...onElement,
      find: argument(fieldValue.min(1), 'text that occurs exactly once', { isSensitive: true }),
      replace: argument(fieldValue.optional(), 'what takes its place; an empty one deletes it', {
        isSensitive: true,
        meansBlank: (value) => value === '',
      }),
      ...common,
    },
    isStep: true,
    output: readback,
    // A view shows only the start of a long text, which may not have the change in it.
    render: {
      ...renderReadback,
      matches: (matches, result) => ({
        ...renderMatches(matches, result),
        content: [`now reads there: ${JSON.stringify(result.actual)}`],
      }),
    },
    icon: 'keys',
    verbs: ['work on', 'Working on', 'Worked on'],
    summary: ({ find }) => (find === MASK ? undefined : `"${find}"`),
    // It refuses a secret field before it gets this far.
    reveals: {
      find: (_, { expected }) => expected !== undefined,
      replace: (_, { expected }) => expected !== undefined,
    },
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
    description: 'Choose by value or label in any picker.',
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
    description: 'Scroll by pixels, or bring selector into view.',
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
    description: 'Drag selector onto `to` (a selector), or by pixels.',
    effect: 'acts',
    risk: 'destructive',
    example: "t1abc e5 --to '#done'",
    shape: {
      ...onElement,
      to: argument(optionalName, 'a selector for where to drop', { isElement: true }),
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
    description: 'Upload project files to an input, button or drop zone.',
    effect: 'acts',
    risk: 'destructive',
    example: 't1abc e9 photo.png notes.pdf',
    shape: {
      ...onElement,
      paths: argument(z.array(locator).min(1).max(LIMITS.uploadFiles), 'files, from the project root', {
        isReadPath: true,
      }),
      ...common,
    },
    // The host has checked these files, and `readUpload` gives their bytes.
    prepared: { files: z.array(uploadFileSchema) },
    icon: 'file',
    verbs: ['upload', 'Uploading', 'Uploaded'],
    summary: ({ paths }) => paths.join(', '),
  }),
  point,
}
