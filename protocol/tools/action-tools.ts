import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { declare } from './declaration.ts'
import { asAction, distance, fieldValue, inFrame, inTab, locator, modifiers, repeats, typedText } from './fields.ts'

const onElement = { ...inTab, selector: locator }
const common = { ...inFrame, ...asAction }
const pixel = z.number().min(0).optional()
const REPEAT_MS = 500
const CHARACTER_MS = 20

export const ACTION_TOOLS = {
  click: declare({
    description:
      'Click. selector is a ref (e12), CSS or text=Save. Actions wait for the page, then return what changed, or only the observe selector.',
    effect: 'acts',
    verbs: ['click', 'Clicking', 'Clicked'],
    example: "t1abc 'text=Add to basket' --observe '#total'",
    shape: {
      ...onElement,
      count: repeats,
      button: z.enum(['left', 'right', 'middle']).optional(),
      double: z.boolean().optional(),
      modifiers,
      ...common,
    },
    extraMs: ({ count = 1 }) => (count - 1) * REPEAT_MS,
  }),
  hover: declare({
    description: 'Move the pointer onto an element.',
    effect: 'acts',
    verbs: ['point at', 'Pointing at', 'Pointed at'],
    example: 't1abc e12',
    shape: { ...onElement, ...common },
  }),
  press_key: declare({
    description: 'Press one character or named key (Enter, ArrowDown), in selector or where the focus is.',
    effect: 'acts',
    verbs: ['press', 'Pressing', 'Pressed'],
    example: 't1abc a --modifiers ctrl',
    shape: {
      ...inTab,
      key: locator,
      selector: locator.optional(),
      modifiers,
      count: repeats,
      holdMs: z.int().min(0).max(LIMITS.holdMs).optional(),
      ...common,
    },
    extraMs: ({ count = 1, holdMs = 0 }) => (count - 1) * REPEAT_MS + count * holdMs,
  }),
  fill: declare({
    description: "Replace a field's or editor's value. Checkboxes take true or false, dates ISO. Never submits.",
    effect: 'acts',
    verbs: ['fill', 'Filling', 'Filled'],
    example: "t1abc e4 Ada --observe '#total'",
    shape: { ...onElement, value: fieldValue, ...common },
  }),
  type: declare({
    description: 'Type key by key. Prefer fill.',
    effect: 'acts',
    verbs: ['type in', 'Typing in', 'Typed in'],
    example: "t1abc 'Hello there' --selector e4",
    shape: { ...inTab, text: typedText, selector: locator.optional(), ...common },
    extraMs: ({ text }) => text.length * CHARACTER_MS,
  }),
  select: declare({
    description: 'Choose by value or label in a select, combobox or listbox.',
    effect: 'acts',
    verbs: ['choose in', 'Choosing in', 'Chose in'],
    example: 't1abc e7 France',
    shape: { ...onElement, value: fieldValue.optional(), values: z.array(fieldValue).optional(), ...common },
    check: ({ value, values }) =>
      (value === undefined) === (values === undefined) ? 'needs either value or values' : undefined,
  }),
  scroll: declare({
    description: "Scroll the page or selector's scroller by pixels, or without a delta bring selector into view.",
    effect: 'acts',
    verbs: ['scroll', 'Scrolling', 'Scrolled'],
    example: 't1abc --delta-y -600',
    shape: { ...inTab, selector: locator.optional(), deltaY: distance, deltaX: distance, ...common },
    check: ({ selector, deltaX, deltaY }) =>
      (selector ?? deltaX ?? deltaY) === undefined ? 'needs selector, deltaY or deltaX' : undefined,
  }),
  drag: declare({
    description: 'Drag onto the selector in to, or by pixels.',
    effect: 'acts',
    verbs: ['drag', 'Dragging', 'Dragged'],
    example: "t1abc e5 --to '#done'",
    shape: { ...onElement, to: locator.optional(), deltaX: distance, deltaY: distance, ...common },
    check: ({ to, deltaX, deltaY }) => (to || deltaX || deltaY ? undefined : 'needs to, deltaX or deltaY'),
  }),
  upload: declare({
    description: 'Give project files to a file input, upload button or drop zone.',
    effect: 'acts',
    verbs: ['upload', 'Uploading', 'Uploaded'],
    example: 't1abc e9 photo.png notes.pdf',
    shape: { ...onElement, paths: z.array(locator).min(1).max(LIMITS.uploadFiles), ...common },
  }),
  point: declare({
    description:
      'Act at pixels of the latest screenshot, once per token. match=target ignores animation elsewhere. For when no selector works.',
    effect: 'acts',
    verbs: ['act at', 'Acting at', 'Acted at'],
    example: 't1abc s4f09a2 click --x 412 --y 230',
    shape: {
      ...inTab,
      token: locator,
      action: z.enum(['click', 'move', 'drag', 'scroll', 'type', 'key']),
      x: pixel,
      y: pixel,
      toX: pixel,
      toY: pixel,
      deltaX: distance,
      deltaY: distance,
      text: typedText.optional(),
      key: locator.optional(),
      modifiers,
      match: z.enum(['viewport', 'target']).optional(),
      ...asAction,
    },
    check: ({ action, x, y, toX, toY, deltaX, deltaY, text, key }) => {
      if (action === 'type' || action === 'key') {
        if ((x ?? y) !== undefined) return `with action ${action} takes no x or y: it goes to the focused element`
        if (action === 'type') return text ? undefined : 'with action type needs text'
        return key ? undefined : 'with action key needs key'
      }
      if (x === undefined || y === undefined) return `with action ${action} needs x and y`
      if (action === 'drag' && (toX === undefined || toY === undefined)) return 'with action drag needs toX and toY'
      return action === 'scroll' && !deltaX && !deltaY ? 'with action scroll needs deltaX or deltaY' : undefined
    },
    extraMs: ({ text = '' }) => text.length * CHARACTER_MS,
  }),
}
