import { ToolError } from '../../protocol/errors.ts'
import { describeExpectation, describeTarget, type FlowStep, flowStepSchema } from '../../protocol/flows/step.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { refIn } from '../../protocol/selectors.ts'
import { clip, MASK, quote } from '../../protocol/text.ts'
import { marksOf, nameMarked } from '../../protocol/tools/argument.ts'
import { type Call, declarationOf, isToolName, type ToolName } from '../../protocol/tools/index.ts'
import { parseCall } from '../../protocol/tools/parse-call.ts'
import { parseWebUrl, withoutCredentials } from '../../protocol/urls.ts'
import { argumentsOf, elementArguments, type FileStep, fileTargetSchema } from './format.ts'
import { type FlowFile, faultOf } from './read.ts'
import { inputsIn, mapStrings, toAddress, toPattern, type Values, WILDCARD } from './template.ts'

/** A step with its inputs filled in. A manual one has no `call`. */
export type PlannedStep = Pick<FileStep, 'opens' | 'note'> & {
  tab: number
  /** Marks each text that came from a page or from the file. */
  words(quoted: (text: string) => string): string
  call?: Call
  /** The names of the inputs that it uses. */
  inputs: string[]
  flowStep: FlowStep
}

/** It names nothing, so a call that the worker has not given its refs can do nothing. */
const NO_REF = 'e0'
const NO_TAB = 't0'
/** These fields of a target are names in the page's code, and no templates. */
const PLAIN_FIELDS = ['role', 'rowRole', 'column', 'id', 'field', 'css']
const MOST_WILDCARDS = 20

/** The fault lies in a value that was given, and not in the file. */
class InputFault extends ToolError {}

class StepFault extends Error {
  readonly key: string

  constructor(key: string, cause: string) {
    super(cause)
    this.key = key
  }
}

function patternsIn(value: unknown, key: string, values: Values): unknown {
  return mapStrings(value, (text, field) => {
    if (PLAIN_FIELDS.includes(field)) return text
    const blank = field === 'value' ? undefined : inputsIn(text).find((name) => !values.get(name)?.trim())
    // Nothing would be left to tell one row from another.
    if (blank && key !== 'expect')
      throw new InputFault('INVALID_ARGUMENT', `The input ${blank} is empty, and the flow finds an element by it.`)
    const pattern = toPattern(text, values)
    if (pattern.length > MOST_WILDCARDS) throw new StepFault(key, 'it has too many wildcards')
    return pattern
  })
}

function callOf(tool: ToolName, step: FileStep, values: Values): { call: Call; targets: Record<string, unknown> } {
  const { shape, opensTab } = declarationOf(tool)
  const elements = elementArguments(tool)
  const targets: Record<string, unknown> = {}
  const args = Object.entries(argumentsOf(step)).map(([key, value]) => {
    const { isTab, isLiveOnly, isAddress, isTarget, isElement } = marksOf(
      Object.hasOwn(shape, key) ? shape[key] : undefined,
    )
    const element =
      Object.hasOwn(elements, key) && (key === 'target' || typeof value !== 'string') ? elements[key] : undefined
    if (element) targets[element] = patternsIn(value, key, values)
    if (element) return [element, NO_REF]
    if (isTab || isLiveOnly) throw new StepFault(key, `${key} is not allowed in a flow`)
    if ((isTarget || isElement) && refIn(String(value)))
      throw new StepFault(key, 'a ref is valid only on the page that gave it; describe the element')
    return [
      key,
      mapStrings(value, (text) => (isAddress ? toAddress(text, values) : toPattern(text, values).join(WILDCARD))),
    ]
  })
  const call = parseCall(tool, { ...Object.fromEntries(args), [nameMarked(shape, 'isTab') ?? '']: NO_TAB })
  const address = opensTab && nameMarked(shape, 'isAddress')
  if (address) parseWebUrl(String(Reflect.get(call.args, address)))
  return { call, targets }
}

function wordsOf(
  { tool, note }: FileStep,
  call: Call | undefined,
  { targets, expect, secrets }: FlowStep,
): PlannedStep['words'] {
  return (given) => {
    const quoted = (text: string): string =>
      given(secrets.reduce((safe, secret) => (secret ? safe.replaceAll(secret, MASK) : safe), text))
    if (tool === 'check') return `check ${expect.map((wanted) => describeExpectation(wanted, quoted)).join(', and ')}`
    if (!call) return `by hand${note ? `: ${quoted(note)}` : ''}`
    const { verbs, summary, shape } = declarationOf(call.tool)
    const [first, second] = Object.values(targets).map((target) => describeTarget(target, quoted))
    const selector: unknown = Reflect.get(call.args, nameMarked(shape, 'isTarget') ?? '')
    const object = summary?.(call.args) ?? (first || typeof selector !== 'string' ? undefined : selector)
    const where = first && (object ? `with ${first}` : first)
    return [verbs[0], object && quoted(withoutCredentials(object)), where, second && `and ${second}`]
      .filter(Boolean)
      .join(' ')
  }
}

function planStep(file: FlowFile, step: FileStep, index: number, values: Values): PlannedStep {
  const { tool, tab = 1, opens, note, expect = [], waitMs = LIMITS.flowWaitMs, staysBusy } = step
  const used = Object.entries(step).flatMap(([key, value]) => {
    const names: string[] = []
    if (key !== 'note') mapStrings(value, (text) => names.push(...inputsIn(text)))
    const unknown = names.find((name) => !values.has(name))
    if (unknown) throw new StepFault(key, `${quote(unknown)} is not among the flow's inputs`)
    return names
  })
  for (const key of isToolName(tool) ? Object.keys(elementArguments(tool)) : []) {
    if (step[key] === undefined || (key !== 'target' && typeof step[key] === 'string')) continue
    const { data, error } = fileTargetSchema.safeParse(step[key])
    if (error) throw faultOf(file, ['steps', index, key], error)
    if (!(data.role ?? data.name ?? data.text ?? data.testId ?? data.id ?? data.field ?? data.css))
      throw new StepFault(key, `${key} needs a role, a name, a text or a testId`)
  }
  const [stray] = isToolName(tool) ? [] : Object.keys(argumentsOf(step))
  if (stray) throw new StepFault(stray, `${quote(stray)} does not belong here`)
  if (tool === 'check' && expect.length === 0) throw new StepFault('tool', 'a check needs expect')
  const { call, targets = {} } = isToolName(tool) ? callOf(tool, step, values) : {}
  const given = used.flatMap((name) => (file.flow.inputs?.[name]?.secret ? (values.get(name) ?? []) : []))
  const secrets = [...new Set(given.flatMap((value) => [value, encodeURIComponent(value.toWellFormed())]))]
  const isCheck = tool === 'check' || undefined
  const flowStep = flowStepSchema.parse({
    targets,
    expect: patternsIn(expect, 'expect', values),
    timeoutMs: waitMs,
    staysBusy,
    isCheck,
    secrets,
  })
  const words = wordsOf(step, call, flowStep)
  // The journal has a check as a wait.
  const waiting =
    isCheck &&
    parseCall('wait_for', {
      tabId: NO_TAB,
      text: clip(words((text) => text).slice('check '.length), LIMITS.titleChars),
    })
  return { tab, opens, note, words, inputs: used, call: waiting ?? call, flowStep }
}

/** Every step, checked against its tool. Whatever is wrong is found here, before any step runs. */
export function planFlow(file: FlowFile, values: Values): PlannedStep[] {
  const open = new Set([1])
  return file.flow.steps.map((step, index) => {
    try {
      const planned = planStep(file, step, index, values)
      if (!open.has(planned.tab) && !(planned.call && declarationOf(planned.call.tool).opensTab))
        throw new StepFault('tab', `no earlier step opens tab ${planned.tab}`)
      for (const number of [planned.tab, planned.opens ?? 1]) open.add(number)
      return planned
    } catch (error) {
      if (error instanceof StepFault) throw file.faultAt(['steps', index, error.key], error.message)
      if (!(error instanceof ToolError) || error.code === 'INVALID_FLOW' || error instanceof InputFault) throw error
      const key = Object.keys(step).find(
        (name) =>
          name !== 'tool' &&
          new RegExp(`"${name.replace(/\W/g, '.')}"|: ${name.replace(/\W/g, '.')} `).test(error.message),
      )
      throw file.faultAt(['steps', index, ...(key ? [key] : [])], error.message)
    }
  })
}

/** The steps in words, with each input at its default, or else its name. It also checks them. */
export function describeSteps(file: FlowFile): string[] {
  const names = Object.entries(file.flow.inputs ?? {}).map(([name, input]) => [name, input.default || name] as const)
  return planFlow(file, new Map(names)).map(({ words }) => words((text) => `"${clip(text, 60)}"`))
}
