import { z } from 'zod'
import { type Pattern, patternText } from './pattern.ts'

// A flow's file has these shapes with templates for `text`. The host fills in the inputs, and the worker gets patterns.

const word = z.string().min(1).max(500)

export function targetSchemaOf<Text extends z.ZodType>(text: Text) {
  return z.strictObject({
    role: word.optional().describe('As a view shows it: button, link, textbox…'),
    name: text.optional().describe("The control's whole name, which may be empty"),
    guessed: z.boolean().optional().describe('The page gives it no name, so id, field or testId may find it too'),
    text: text.optional().describe('The whole text of something that is no control'),
    row: z.array(text).max(10).optional().describe('Whole texts that its table row, list item or card has'),
    rowRole: z.enum(['row', 'listitem', 'article']).optional().describe('What that row is, for the export'),
    column: word.optional().describe("The header over the row's first text"),
    section: text.optional().describe('The title of the dialog, form or region that it is in'),
    inDialog: z.boolean().optional(),
    frame: text.optional().describe("The path of its frame, after the host if that is not the page's"),
    testId: text.optional(),
    id: word.optional().describe('This and the next four tell it from a look-alike. One of them must hold'),
    field: word.optional().describe("A field's name attribute"),
    heading: text.optional().describe('The nearest heading before it'),
    holds: text.optional().describe("A field's value before the step"),
    href: text.optional().describe('Where a link leads'),
    css: word.optional().describe('For what has no words, such as a list to extract'),
  })
}

export function expectationSchemaOf<Text extends z.ZodType>(text: Text) {
  const hidden = z.boolean().optional().describe('It must be gone')
  return z.union([
    z.strictObject({ message: text.describe('The whole text of something that is shown, or was for a moment') }),
    z.strictObject({ text: text.describe('A part of the visible text'), hidden }),
    z.strictObject({ element: targetSchemaOf(text), value: text.optional(), checked: z.boolean().optional(), hidden }),
    z.strictObject({ url: text.describe("The tab's path, after the host if that has changed") }),
    z.strictObject({ urlPart: text.describe("A part of the tab's address"), hidden }),
    z.strictObject({ dialog: text.describe('The question of an alert, confirm or prompt. No other is accepted') }),
    z.strictObject({
      write: text.describe('A method and a path, such as POST /api/orders'),
      status: z.int().optional(),
    }),
    z.strictObject({ status: z.int().describe("The new page's HTTP status") }),
    z.strictObject({ complete: z.literal(true).describe('extract got every row') }),
    z.strictObject({ columns: z.array(text).min(1).max(50).describe('The list to extract has most of these') }),
  ])
}

const patternSchema = z.array(z.string()).min(1)
const targetSchema = targetSchemaOf(patternSchema)
export type Target = z.infer<typeof targetSchema>
const expectationSchema = expectationSchemaOf(patternSchema)
export type Expectation = z.infer<typeof expectationSchema>

/** What makes a call a flow's step. */
export const flowStepSchema = z.object({
  /** By the name of the argument that is to get the element's ref. */
  targets: z.record(z.string(), targetSchema),
  expect: z.array(expectationSchema),
  timeoutMs: z.number(),
  /** The page was still at work after this step when the flow was saved, so that is not waited for. */
  staysBusy: z.boolean().optional(),
  /** The call only names the tab, and is not made. */
  isCheck: z.boolean().optional(),
  /** The values of the secret inputs that it uses. */
  secrets: z.array(z.string()),
})
export type FlowStep = z.infer<typeof flowStepSchema>

/** `quote` marks each text that came from a page or a file. */
export function describeTarget(target: Target, quote: (text: string) => string): string {
  const { role, name, text, row, section, frame, testId, id, css } = target
  const quoted = (pattern: Pattern): string => quote(patternText(pattern))
  const own = name ?? text ?? testId ?? [css ?? id ?? '']
  return [
    role && /^[a-z]{1,20}$/.test(role) ? role : text ? 'text' : 'element',
    own.join('') && quoted(own),
    row && `in the row ${row.map(quoted).join(' ')}`,
    section && `in ${quoted(section)}`,
    frame && `in the frame ${quoted(frame)}`,
  ]
    .filter(Boolean)
    .join(' ')
}

export function describeExpectation(wanted: Expectation, quote: (text: string) => string): string {
  const quoted = (pattern: Pattern): string => quote(patternText(pattern))
  const gone = 'hidden' in wanted && wanted.hidden ? ' to be gone' : ''
  if ('message' in wanted) return `the message ${quoted(wanted.message)}`
  if ('text' in wanted) return `the text ${quoted(wanted.text)}${gone}`
  if ('url' in wanted) return `the address ${quoted(wanted.url)}`
  if ('urlPart' in wanted) return `an address with ${quoted(wanted.urlPart)}${gone}`
  if ('dialog' in wanted) return `the dialog ${quoted(wanted.dialog)}`
  if ('write' in wanted) return `${quoted(wanted.write)} to be answered with ${wanted.status ?? 'success'}`
  if ('status' in wanted) return `a page with status ${wanted.status}`
  if ('columns' in wanted) return `a list with the columns ${wanted.columns.map(quoted).join(', ')}`
  if ('complete' in wanted) return 'every row of the list'
  const state = wanted.checked === undefined ? '' : wanted.checked ? ', checked' : ', unchecked'
  return `the ${describeTarget(wanted.element, quote)}${wanted.value ? ` holding ${quoted(wanted.value)}` : ''}${state}${gone}`
}
