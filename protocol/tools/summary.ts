import type { Redactor } from '../redact.ts'
import type { Result } from '../result.ts'
import { refIn } from '../selectors.ts'
import { clip, foldSpace, MASK } from '../text.ts'
import { redactBySchema } from '../text-kinds.ts'
import type { Trace } from '../trace.ts'
import { withoutCredentials } from '../urls.ts'
import { type Fields, marksOf, nameMarked } from './argument.ts'
import { endedSentence } from './endings.ts'
import { type Call, declarationOf, type Step, type ToolName } from './index.ts'

// A call in words for the user. Everything is masked first and cut afterwards, since half a secret is not recognized.

const OBJECT_CHARS = 60
const SUMMARY_CHARS = 200
const VALUE_CHARS = 200
const DETAIL_CHARS = 1_500
const STORED_CHARS = 2_000
const STORED_ITEMS = 200

type AnyCall = { tool: ToolName; args: Fields }
type Page = Trace['page']

/** The arguments as the user may see them. A declaration's `summary` gets no others. */
function maskedArguments({ tool, args }: AnyCall, result: Result | undefined, redactor: Redactor): Fields {
  const { shape, reveals } = declarationOf(tool)
  const masked = Object.entries(args).map(([name, value]) => {
    const schema = shape[name]
    const { isSensitive, isAddress, isSteps } = marksOf(schema)
    if (!schema || (isSensitive && !reveals?.[name]?.(args, result ?? {}))) return [name, MASK]
    // Each step is masked by its own declaration.
    if (isSteps) return [name, value]
    const redacted = redactBySchema(schema, value, { all: redactor })
    return [name, isAddress && typeof redacted === 'string' ? withoutCredentials(redacted) : redacted]
  })
  return Object.fromEntries(masked)
}

function stepsOf({ tool, args }: AnyCall): AnyCall[] {
  const name = nameMarked(declarationOf(tool).shape, 'isSteps')
  // `parseCall` has checked each step.
  const steps = name ? (args[name] as Step[]) : []
  return steps.map(({ tool, ...args }) => ({ tool, args }))
}

function elementOf({ tool, args }: AnyCall, result: Result | undefined, redactor: Redactor): string | undefined {
  if (result?.target) return redactor.redact(result.target.name) || `a ${result.target.role || 'part of the page'}`
  const name = nameMarked(declarationOf(tool).shape, 'isTarget')
  const selector = name && args[name]
  if (typeof selector !== 'string') return undefined
  return refIn(selector) ? 'an element' : selector.replace(/^text=/, '')
}

function sentence(
  call: AnyCall,
  result: Result | undefined,
  redactor: Redactor,
  { page, wasDelivered }: Trace,
): string {
  const { verbs, summary } = declarationOf(call.tool)
  const args = maskedArguments(call, result, redactor)
  const named = summary?.(args, page) ?? elementOf({ ...call, args }, result, redactor) ?? 'the page'
  const object = redactor.clip(foldSpace(named), OBJECT_CHARS)
  return result ? endedSentence(verbs, object, result, wasDelivered) : `${verbs[1]} ${object}`
}

/** A call in plain words: as it runs without `result`, else as it ended. */
export function summarize(call: Call, result: Result | undefined, redactor: Redactor, trace: Trace = {}): string {
  const ended = stepsOf(call).slice(0, result?.steps?.length ?? 0)
  const sentences = ended.map((step, index) =>
    sentence(step, result?.steps?.[index], redactor, { ...trace.steps?.[index], page: trace.page }),
  )
  const last = sentences.pop()
  if (last === undefined) return sentence(call, result, redactor, trace)
  // The last step says how the batch ended, so the cut comes before it.
  return sentences.length > 0 ? `${clip(sentences.join(' · '), SUMMARY_CHARS)} · ${last}` : last
}

function bounded(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, STORED_ITEMS).map((item) => bounded(item))
  return typeof value === 'string' ? clip(value, STORED_CHARS) : value
}

/** A call's arguments as the journal stores them. */
export function storedArguments(call: AnyCall, result: Result | undefined, redactor: Redactor): Fields {
  const { shape } = declarationOf(call.tool)
  const steps = (): Fields[] =>
    stepsOf(call).map((step, index) => ({
      tool: step.tool,
      ...storedArguments(step, result?.steps?.[index], redactor),
    }))
  const stored = Object.entries(maskedArguments(call, result, redactor)).map(([name, value]) => [
    name,
    marksOf(shape[name]).isSteps ? steps() : bounded(value),
  ])
  return Object.fromEntries(stored)
}

function asText(value: unknown): string {
  const isNested = [value].flat().some((item) => typeof item === 'object')
  return isNested ? JSON.stringify(value) : String(value)
}

function argumentLines(call: AnyCall, result: Result | undefined, redactor: Redactor, page?: Page): string[] {
  const { shape } = declarationOf(call.tool)
  return Object.entries(maskedArguments(call, result, redactor)).flatMap(([name, value]) => {
    if (marksOf(shape[name]).isTab) return page ? `tab: ${redactor.clip(page.title || page.url, VALUE_CHARS)}` : []
    // Masked once more with its name, since a secret that is a common word counts only where it stands as a value.
    if (!marksOf(shape[name]).isSteps) return name + redactor.clip(`: ${asText(value)}`, VALUE_CHARS + 2)
    return stepsOf(call).map(
      (step, index) => `${step.tool}: ${argumentLines(step, result?.steps?.[index], redactor).join(', ')}`,
    )
  })
}

/** A call's arguments, a line each. The tab goes by its title, since the user never sees its ID. */
export function describeCall(call: Call, result: Result, redactor: Redactor, page?: Page): string {
  return clip(argumentLines(call, result, redactor, page).join('\n'), DETAIL_CHARS)
}

/** What a tool's long output starts with, as its declaration renders it. */
function bulkyContent(tool: ToolName, result: Result): string | undefined {
  const { bulky = [], render } = declarationOf(tool)
  const fields: Fields = result
  const lines = bulky.flatMap((name) => {
    const value = fields[name]
    if (value === undefined || value === null) return []
    return render?.[name]?.(value, result).content ?? JSON.stringify(value)
  })
  return lines.filter(Boolean).join('\n') || undefined
}

/** The error's message, or the start of what the agent was shown. `result` is masked already, as the agent got it. */
export function describeOutcome({ tool }: Call, result: Result): string {
  const { error, observed, changes, page, url = '' } = result
  const shown = observed?.text ?? (changes === '' ? 'Nothing changed.' : changes) ?? page?.text
  const text = error?.message ?? shown ?? bulkyContent(tool, result) ?? url
  return clip(clip(text, 4 * DETAIL_CHARS).replace(/https?:\/\/[^\s«»"]+/gi, withoutCredentials), DETAIL_CHARS)
}
