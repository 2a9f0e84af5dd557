import { ToolError } from '../../../protocol/errors.ts'
import { fits, isSideWrite, type Pattern, placeOf, saysSame } from '../../../protocol/flows/pattern.ts'
import { describeExpectation, type Expectation, type FlowStep } from '../../../protocol/flows/step.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { nameOf } from '../extracting/sink.ts'
import { admitDocument } from '../guards/sites.ts'
import type { Request, RequestWatch } from '../page/request-watch.ts'
import { messagesDuring } from '../page/tracing.ts'
import { documentFor } from '../reading/frames.ts'
import { framesOnShow } from '../reading/page.ts'
import { findNow, lookUntil } from './finding.ts'

/** What has happened since the step began. A step that opened its tab has no `watch`. */
export type Since = { url: string | undefined; watch?: RequestWatch; passed: string[] }

const FIRST_ROWS = { most: 20, mostChars: 20_000, scrolls: false, skipsBlank: true }

function unexpected(message: string): ToolError {
  return new ToolError('UNEXPECTED', message)
}

function writeText({ method, url }: Request, { url: page }: Since): string {
  return `${method} ${placeOf(url.replace(/#.*/, ''), page)}`
}

function isSameKind(status: number | string | undefined, wanted: number | undefined): boolean {
  return wanted === undefined || wanted < 400 ? Number(status) < 400 : Number(status) === wanted
}

/** Undefined while a document cannot be asked. */
async function isSaid(context: ToolContext, pattern: Pattern, isPart: boolean): Promise<boolean | undefined> {
  const { op, tab } = context
  const top = await tab.documents.main(op)
  await admitDocument(context, top)
  const ask = (document = top): Promise<boolean | undefined> =>
    (isPart && pattern.length === 1
      ? document.call(op, 'isShown', { text: pattern[0] })
      : document.call(op, 'says', { pattern, isPart })
    ).catch(ignoring(op, 'STALE_FRAME', 'FRAME_UNAVAILABLE'))
  const answers = [await ask()]
  if (!answers[0] && tab.documents.known.length > 1)
    answers.push(...(await Promise.all((await framesOnShow(context)).map(ask))))
  return answers.includes(true) || (answers.includes(undefined) || top.stage === 'committed' ? undefined : false)
}

async function holds(context: ToolContext, wanted: Expectation, since: Since): Promise<boolean> {
  const { op, tab } = context
  const address = tab.documents.top?.address.url ?? ''
  if ('message' in wanted) {
    const passed = [...since.passed, ...messagesDuring(op, tab.documents.known)]
    return (
      passed.some((text) => saysSame(wanted.message, text)) || (await isSaid(context, wanted.message, false)) === true
    )
  }
  if ('text' in wanted) return (await isSaid(context, wanted.text, true)) === !wanted.hidden
  if ('url' in wanted) return fits(wanted.url, placeOf(address, since.url))
  if ('urlPart' in wanted) return wanted.urlPart.every((piece) => address.includes(piece)) === !wanted.hidden
  if ('dialog' in wanted) return op.trace.dialogs?.some((text) => saysSame(wanted.dialog, text)) ?? false
  if ('write' in wanted)
    return (
      since.watch?.writes.some(
        (write) => fits(wanted.write, writeText(write, since)) && isSameKind(write.outcome, wanted.status),
      ) ?? false
    )
  if ('status' in wanted) return isSameKind(tab.requests.lastResponse?.status ?? 200, wanted.status)
  // That was waited for before the step.
  if ('columns' in wanted) return true
  if ('complete' in wanted) return op.findings.table?.complete === true
  const { element, value, checked, hidden } = wanted
  const found = (await findNow(context, element))?.found
  if (!found || hidden) return found?.length === 0
  if (!value && checked === undefined) return found.length > 0
  const [only] = found
  return (
    found.length === 1 && (!value || fits(value, only?.whole ?? '')) && (checked ?? only?.checked) === only?.checked
  )
}

/** What no wait can mend: a question that the flow does not know, or a write that was refused. */
function requireNoSurprise({ op, tab }: ToolContext, { expect }: FlowStep, since: Since, agreesToAny: boolean): void {
  const foreseen = expect.flatMap((wanted) => ('dialog' in wanted ? [wanted.dialog] : []))
  const question = op.trace.dialogs?.find((text) => !foreseen.some((pattern) => saysSame(pattern, text)))
  if (question !== undefined && !(agreesToAny && foreseen.length === 0))
    throw unexpected(
      `The page asked ${op.redactor.quote(question, 200)}, which the flow does not expect. It was dismissed.`,
    )
  const writes =
    since.watch?.writes.filter(({ sources = [] }) => sources.every((source) => !tab.blockFor(source))) ?? []
  const failed = writes.find((write, index) => {
    const [text, { outcome }] = [writeText(write, since), write]
    const named = expect.flatMap((wanted) => ('write' in wanted && fits(wanted.write, text) ? wanted : []))
    if (outcome === undefined || outcome === 'net::ERR_ABORTED') return false
    // An app may get a new token and try again.
    const isRetry = (later: Request): boolean => writeText(later, since) === text && Number(later.outcome ?? 200) < 400
    if (/^(401|403|419)$/.test(outcome) && writes.slice(index + 1).some(isRetry)) return false
    if (named.length > 0) return !named.some(({ status }) => isSameKind(outcome, status))
    return !isSameKind(outcome, undefined) && !isSideWrite(write.url) && text.includes(' /')
  })
  if (failed) throw unexpected(`${op.redactor.quote(writeText(failed, since))} was answered with ${failed.outcome}.`)
}

/** Without a target, `extract` takes the page's main list, which is another one while the page is loading. */
export async function requireList(
  context: ToolContext,
  { expect }: FlowStep,
  selector: string | undefined,
  giveUpAt: number,
): Promise<void> {
  const { op } = context
  const wanted = expect.find((one) => 'columns' in one)
  if (!wanted) return
  const peek = async (): Promise<boolean> => {
    const document = await documentFor(context, { selector })
    const { trait } = await document.call(op, 'findList', { selector })
    const place = { selector, trait, columns: [] }
    const { columns } = await document.call(op, 'takeRows', { ...place, ...FIRST_ROWS })
    const values = columns.filter(({ linksOf }) => !linksOf)
    const present = wanted.columns.filter((pattern) => values.some((column, at) => fits(pattern, nameOf(column, at))))
    return present.length > wanted.columns.length / 2
  }
  if (
    !(await lookUntil(context, giveUpAt, () => peek().catch(ignoring(op, 'NOT_FOUND', 'NOT_VISIBLE', 'STALE_FRAME'))))
  )
    throw unexpected(
      `The flow expects ${describeExpectation(wanted, (text) => op.redactor.quote(text))}, and there is none.`,
    )
}

/** Waits until the page has done what the step expects. */
export async function requireExpected(
  context: ToolContext,
  step: FlowStep,
  since: Since,
  agreesToAny: boolean,
): Promise<void> {
  const { op, tab } = context
  const giveUpAt = Math.min(Date.now() + step.timeoutMs, op.endsAt - 1_000)
  const isBusy = (): boolean =>
    !step.staysBusy && op.findings.settled === false && (since.watch?.isBusy || tab.documents.isNavigating)
  let unmet = step.expect
  const isDone = await lookUntil(context, giveUpAt, async () => {
    requireNoSurprise(context, step, since, agreesToAny)
    const held = await Promise.all(unmet.map((wanted) => holds(context, wanted, since)))
    // A refusal may have come while the page was being asked.
    requireNoSurprise(context, step, since, agreesToAny)
    unmet = unmet.filter((_wanted, index) => !held[index])
    const isFinal = unmet.some(
      (wanted) => 'complete' in wanted || ('status' in wanted && !('write' in wanted) && !tab.documents.isNavigating),
    )
    return isFinal || (unmet.length === 0 && !isBusy())
  })
  if (unmet[0]) {
    const now =
      'url' in unmet[0]
        ? ` The tab is at ${op.redactor.quote(placeOf(tab.documents.top?.address.url ?? '', since.url))}.`
        : ''
    throw unexpected(
      `The flow expects ${describeExpectation(unmet[0], (text) => op.redactor.quote(text))}, which did not come.${now}`,
    )
  }
  if (!isDone)
    throw new ToolError('TIMEOUT', `The page was still waiting for its server after ${step.timeoutMs / 1000} s.`)
}
