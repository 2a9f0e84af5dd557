import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { signInSchema } from '../saved-sign-in.ts'
import { ownText, viewText } from '../text-kinds.ts'
import { argument } from './argument.ts'
import { declare } from './declaration.ts'
import { asAction, fieldValue, inFrame, inTab, optionalLocator, optionalName, resultText } from './fields.ts'
import { line, own, type Rendering } from './rendering.ts'

const AUDIT_MS = 30_000

const mockShape = {
  url: argument(optionalLocator, 'a part of the address; * stands for anything (default: every fetch)', {
    isAddress: true,
  }),
  method: argument(
    z
      .string()
      .trim()
      .regex(/^[a-z-]{1,20}$/i)
      .optional(),
    'only this method',
    { isName: true },
  ),
  status: argument(z.int().min(200).max(599).optional(), 'the status to answer with (default with body: 200)'),
  body: argument(fieldValue.optional(), 'the answer, as JSON or plain text', { isJsonText: true }),
  delayMs: argument(z.int().min(0).max(LIMITS.mockDelayMs).optional(), 'milliseconds to hold the request first'),
  fail: argument(z.boolean().optional(), 'fail it, as a broken connection does'),
}
/** The extension stores these. */
export const mockSchema = z.object(mockShape)
export type Mock = z.infer<typeof mockSchema>

export const findingSchema = z.object({ rule: ownText(), text: viewText(), ref: ownText().optional() })
type Finding = z.infer<typeof findingSchema>

const metric = z.number().optional()
export const metricsSchema = z.object({ lcp: metric, cls: metric, inp: metric, ttfb: metric })
type Metrics = z.infer<typeof metricsSchema>

function renderFindings(findings: Finding[]): Rendering {
  return {
    facts: [findings.length === 0 && line`no findings`],
    content: findings.map(({ rule, text, ref }) => `${rule}: ${ref ? `${ref} ` : ''}${text}`),
  }
}

function renderMetrics(metrics: Metrics): Rendering {
  const measured = Object.entries(metrics).filter(([, value]) => value !== undefined)
  return {
    facts: measured.map(
      ([name, value = 0]) => line`${own(name.toUpperCase())} ${value}${own(name === 'cls' ? '' : ' ms')}`,
    ),
  }
}

const asContent = { text: (text: string): Rendering => ({ content: [text] }) }

export const DEVELOPER_TOOLS = {
  mock: declare({
    description: 'Answer, delay or fail requests containing url (previews, isolated). tabId alone clears mocks.',
    effect: 'reads',
    risk: 'harmless',
    example: "t1abc --url /api/orders --body '[]'",
    shape: { ...inTab, ...mockShape },
    check: ({ fail, status, body }) => (fail && (status || body) ? 'takes fail or an answer, not both' : undefined),
    output: { text: resultText },
    render: asContent,
    inFlow: () => true,
    icon: 'globe',
    verbs: ['change', 'Changing', 'Changed'],
    summary: ({ url }) => (url ? `the mock for ${url}` : 'the mocks'),
  }),
  storage: declare({
    description: 'Manage cookies and storage (previews, isolated). save and load keep a sign-in under name.',
    effect: 'acts',
    risk: 'destructive',
    example: 't1abc save --name admin',
    shape: {
      ...inTab,
      action: argument(
        z.enum(['list', 'set', 'clear', 'save', 'load']),
        "list, set or clear the tab's storage, or save or load a sign-in",
      ),
      name: argument(optionalLocator, 'the key or cookie (default: all), or the saved sign-in'),
      value: argument(fieldValue.optional(), 'what set writes', {
        isSensitive: true,
        isJsonText: true,
        meansBlank: (value, { action }) => value === '' && action === 'set',
      }),
    },
    check: ({ action, name, value }) => {
      if (action === 'set') return name && value !== undefined ? undefined : 'needs name and value to set'
      if (value !== undefined) return 'takes a value only to set'
      return name || action === 'list' || action === 'clear' ? undefined : `needs a name to ${action}`
    },
    prepared: { signIn: signInSchema.optional() },
    output: { text: resultText },
    render: asContent,
    bulky: ['text'],
    inFlow: ({ action }) => action !== 'list',
    icon: 'list',
    verbs: ['use', 'Using', 'Used'],
    summary: ({ action, name = '' }) => `the site's storage: ${action} ${name}`,
  }),
  audit: declare({
    description: "Find the page's faults, worst first.",
    effect: 'reads',
    risk: 'readOnly',
    example: 't1abc layout',
    shape: {
      ...inTab,
      kind: argument(z.enum(['accessibility', 'performance', 'layout']), 'the kind of fault to look for'),
    },
    extraMs: () => AUDIT_MS,
    output: { findings: z.array(findingSchema), metrics: metricsSchema.optional() },
    render: { findings: renderFindings, metrics: renderMetrics },
    bulky: ['findings'],
    icon: 'eye',
    verbs: ['check', 'Checking', 'Checked'],
    summary: ({ kind }) => `the page's ${kind}`,
  }),
  page_tool: declare({
    description: "List the page's WebMCP tools, or call name with JSON input.",
    effect: 'acts',
    risk: 'destructive',
    example: `t1abc --name add-todo --input '{"title":"Milk"}'`,
    shape: {
      ...inTab,
      name: argument(optionalName, 'the tool to call (default: list them)'),
      input: argument(fieldValue.optional(), 'its arguments, as a JSON object', {
        isJsonText: true,
        isSensitive: true,
      }),
      ...inFrame,
      ...asAction,
    },
    extraMs: () => LIMITS.pageToolMs,
    output: { text: resultText },
    render: asContent,
    bulky: ['text'],
    inFlow: ({ name }) => name !== undefined,
    icon: 'pointer',
    verbs: ['use', 'Using', 'Used'],
    summary: ({ name }) => (name ? `the page's tool ${name}` : "the list of the page's tools"),
  }),
}
