import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { argument } from './argument.ts'
import { declare } from './declaration.ts'
import { asAction, deltaX, deltaY, inTab, locator, modifiers, optionalLocator, optionalTypedText } from './fields.ts'
import { CHARACTER_MS, checkKey, isCommandKey, KEY_HELP } from './key-arguments.ts'

const PATH_MS = 50

const pixel = z.number().min(0).optional()
const dragEnd = argument(pixel, "where a drag ends, in the image's pixels")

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

export const point = declare({
  description:
    "Last resort: act at a screenshot's pixels, once per token. path is x,y,x,y. match=target ignores animation elsewhere.",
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
  inFlow: () => 'by hand',
  icon: 'pointer',
  verbs: ['act at', 'Acting at', 'Acted at'],
  summary: () => 'a spot in the screenshot',
  reveals: { key: isCommandKey },
})
