import { defusedJson, defuseWhole } from '../../../protocol/defuse.ts'
import type { Control, Envelope, Observed, Page } from '../../../protocol/envelope.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { OutputText } from './output.ts'

const STATES = ['guessed', 'checked', 'mixed', 'selected', 'expanded', 'disabled', 'invalid'] as const
const NAMED_UNREAD_FRAMES = 6

function controlLine(control: Control): string {
  const parts = [control.ref, control.role, JSON.stringify(control.name)]
  if (control.value) parts.push(`= ${JSON.stringify(control.value)}`)
  parts.push(...STATES.filter((state) => control[state]))
  return `[${defuseWhole(`${parts.join(' ')}]${control.selector ? ` ${control.selector}` : ''}`)}`
}

function observedLines({ text, value, hiddenBy, styles = {} }: Observed): string[] {
  return [
    text && text !== value ? text : '',
    value === undefined ? '' : `value: ${defusedJson(value)}`,
    hiddenBy ? `hidden by ${hiddenBy}` : '',
    ...Object.entries(styles).flatMap(([property, { value: computed, rule, overridden = [] }]) => [
      `${property}: ${computed || '(not set)'}${rule ? `, by ${rule}` : ''}`,
      ...overridden.map((loser) => `  overrides ${loser}`),
    ]),
  ]
}

function unreadFrameLines(frames: Page['frames']): string[] {
  const unread = frames.filter(({ inspected }) => !inspected)
  const lines = unread
    .slice(0, NAMED_UNREAD_FRAMES)
    .map(({ frameId, url, state }) => `frame ${frameId} not read${state ? ` (${state})` : ''}: ${url}`)
  const more = unread.length - lines.length
  return more > 0 ? [...lines, `${more} more frames not read: use list_frames`] : lines
}

/** Whether the result is about a document that the reader may not know yet. */
export function showsDocument(result: Envelope, output: OutputText): boolean {
  return result.page !== undefined || result.status !== undefined || output.showsDocument
}

/** What one step or call read from the page. All of it belongs inside the fence. */
export function contentLines(result: Envelope, output: OutputText): string[] {
  const { error, page, changes, observed, diagnostics = [] } = result
  const before = [
    error?.options?.length ? `options: ${error.options.map((option) => JSON.stringify(option)).join(', ')}` : '',
    ...output.content,
  ]
  const after = [
    ...(observed ? observedLines(observed) : []),
    ...unreadFrameLines(page?.frames ?? []),
    ...diagnostics.map(({ level, text: line }) => `console ${level}: ${foldSpace(line)}`),
  ]
  // Only candidates and views hold real controls, and a view comes with the page's own words defused.
  return [
    ...(error?.candidates ?? []).map(controlLine),
    ...before.map(defuseWhole),
    before.some((text) => defuseWhole(text) !== text)
      ? '(Above, "(" stands for a "[" that would have looked like a control.)'
      : '',
    page?.text ?? '',
    changes ?? '',
    ...after.map(defuseWhole),
  ].filter(Boolean)
}

export function documentLine({ title = '', url = '' }: Envelope): string {
  return defuseWhole(foldSpace(`${title} ${url}`))
}
