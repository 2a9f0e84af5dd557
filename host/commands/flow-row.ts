import { ToolError } from '../../protocol/errors.ts'
import type { Result } from '../../protocol/result.ts'
import type { Caller } from '../client/client.ts'
import { withoutAdvice } from '../flows/advice.ts'
import type { Ledger, RowIdentity, RowState } from '../flows/rows/ledger.ts'

export type Job = { row: number; identity: RowIdentity; label: string; inputs: string[]; sendsAt: number }
export type Verdict = {
  state: Exclude<RowState, 'started'> | 'not run'
  wasEarlier?: boolean
  code?: string
  message?: string
}

/** With these, every further row would fail too, or the user has said no. */
export const HALTING: RegExp =
  /^(CANCELLED|PAUSED|ENDED|NOT_CONNECTED|AMBIGUOUS_BROWSER|LAUNCH_FAILED|CONNECTION_LOST|INVALID_CONFIG|INVALID_FLOW|BLOCKED_BY_POLICY|APPROVAL_PENDING|NO_USER|MANUAL_STEP)$/
const NEVER_BEGUN = /^(NOT_CONNECTED|AMBIGUOUS_BROWSER|LAUNCH_FAILED|INVALID_\w+|PAUSED|ENDED|BUSY)$/

function verdictOn({ ok, error, dispatched, completed }: Result, { sendsAt }: Job): Verdict & { state: RowState } {
  if (ok) return { state: 'done' }
  const isUntold = completed === undefined && dispatched !== false && !NEVER_BEGUN.test(error?.code ?? '')
  const hasSent =
    isUntold || error?.code === 'CONNECTION_LOST' || (completed ?? 0) + Number(dispatched ?? false) >= sendsAt
  const message = error && withoutAdvice(error.message)
  return { state: hasSent ? 'uncertain' : 'failed', code: error?.code, message }
}

/** Throws if the call fails. A Stop fails only one call, which may be any of those between two rows. */
async function callBetweenRows(client: Caller, tool: string, args: object): Promise<Result> {
  const { result } = await client.call(tool, args)
  const { error } = result
  if (error && (tool === 'list_tabs' || HALTING.test(error.code))) throw new ToolError(error.code, error.message)
  return result
}

async function tabIdsOf(client: Caller): Promise<string[]> {
  return (await callBetweenRows(client, 'list_tabs', {})).tabs?.map(({ tabId }) => tabId) ?? []
}

/** A row that is uncertain leaves its tab open, for the user to look at. */
export async function runRow(
  client: Caller,
  path: string,
  job: Job,
  ledger: Pick<Ledger, 'note'>,
  signal: AbortSignal,
): Promise<Verdict> {
  let verdict: Verdict = { state: 'not run' }
  try {
    const before = await tabIdsOf(client)
    await ledger.note(job.identity, 'started')
    const ran = verdictOn((await client.call('run_flow', { path, inputs: job.inputs }, { signal })).result, job)
    await ledger.note(job.identity, ran.state)
    verdict = ran
    if (ran.state === 'uncertain' || HALTING.test(ran.code ?? '')) return ran
    for (const tabId of await tabIdsOf(client))
      if (!before.includes(tabId)) await callBetweenRows(client, 'close_tab', { tabId })
    return ran
  } catch (error) {
    if (!(error instanceof ToolError)) throw error
    // The row's own error must not be lost.
    const own = verdict.code ? ` The row had failed with ${verdict.code}: ${verdict.message}` : ''
    return { ...verdict, code: error.code, message: error.message + own }
  }
}
