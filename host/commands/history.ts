import type { HistoryQuery, JournalRecord } from '../../protocol/journal.ts'
import { checkName } from '../client/membership.ts'
import { JournalFiles, oldestKept } from '../journal/files.ts'
import { isAskedFor, wordsOf } from '../journal/views.ts'
import { readSettings } from '../settings/settings-file.ts'
import { findHome, type Home } from '../shared/home.ts'
import { printable } from '../shared/printable.ts'
import { connectToHosts } from '../transport/running-hosts.ts'
import { findProject } from '../workspace/files/project.ts'

export type HistoryFlags = { conversation?: string; project?: string; json?: boolean }

const WHEN = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium' })

/** Isolated conversations, running calls, and all that `history.days: 0` or a full disk keeps in a host's memory. */
async function unsavedRecords(home: Home, query: HistoryQuery): Promise<JournalRecord[]> {
  const { hosts } = await connectToHosts(home)
  // An older host has no journal.
  const answers = await Promise.all(hosts.map(({ peer }) => peer.request('unsavedHistory', query).catch(() => [])))
  for (const host of hosts) host.close()
  return answers.flat()
}

async function savedRecords(home: Home, query: HistoryQuery): Promise<JournalRecord[]> {
  const files = new JournalFiles(home.journal)
  const records: JournalRecord[] = []
  for (const conversation of await files.conversations()) {
    if (isAskedFor(conversation, query)) records.push(...(await files.read(conversation.id)).values())
  }
  return records
}

/** Undefined while the settings are broken, which is no reason to hide the record. */
function daysKept(home: Home): number | undefined {
  try {
    return readSettings(home.config).history.days
  } catch {
    return undefined
  }
}

/** The calls that have ended, oldest first. */
async function readHistory(home: Home, query: HistoryQuery): Promise<JournalRecord[]> {
  const days = daysKept(home)
  // No host may have run since these fell due.
  if (days !== undefined) await new JournalFiles(home.journal).sweep(days).catch(() => {})
  const all = [...(await savedRecords(home, query)), ...(await unsavedRecords(home, query))]
  return [...new Map(all.map((record) => [`${record.conversation.id} ${record.id}`, record])).values()]
    .filter(({ ok, at }) => ok !== undefined && (!days || at >= oldestKept(days)))
    .sort((one, other) => one.at - other.at || one.id - other.id)
}

function asJson(record: JournalRecord): string {
  const { details: _details, hasPicture: _hasPicture, ...shown } = record
  return JSON.stringify({ ...shown, at: new Date(record.at).toISOString(), text: wordsOf(record) })
}

function asText(record: JournalRecord, before: JournalRecord | undefined): string {
  const { conversation, at, code, writes = [], steps = [], events = [] } = record
  const sent = [...writes, ...steps.flatMap((step) => step.writes ?? [])]
  return [
    ...(conversation.id === before?.conversation.id ? [] : [`${before ? '\n' : ''}${conversation.label}`]),
    `  ${WHEN.format(at)}  ${wordsOf(record)}${code ? ` [${code}]` : ''}`,
    ...sent.map(
      ({ method, url, status = 'no answer yet' }) =>
        `      ${status.includes('BLOCKED_BY_CLIENT') ? 'blocked' : 'sent'} ${method} ${url} (${status})`,
    ),
    ...events.map(({ text, url = '' }) => `      ${text} ${url}`.trimEnd()),
  ].join('\n')
}

export async function history({ conversation, project, json }: HistoryFlags): Promise<void> {
  const query = conversation === undefined ? { project: await findProject(project) } : { name: checkName(conversation) }
  const records = await readHistory(findHome(), query)
  for (const [index, record] of records.entries())
    console.log(printable(json ? asJson(record) : asText(record, records[index - 1])))
  if (records.length === 0 && !json)
    console.log(`No steps are on record for ${conversation === undefined ? 'this folder' : 'that conversation'}.`)
}
