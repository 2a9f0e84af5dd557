import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { JournalFiles } from '../../host/journal/files.ts'
import { Journal } from '../../host/journal/journal.ts'
import { Recorder } from '../../host/server/conversations/recorder.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { Redactor } from '../../protocol/redact.ts'
import { parseCall } from '../../protocol/tools/parse-call.ts'
import { scratchFolder } from './support/scratch.ts'

const CLICK = parseCall('click', { tabId: 't1', selector: 'text=Pay' })
const OK = { result: { ok: true } }

function start({ folder = join(scratchFolder(), 'journal'), days = 7, secrets = [] } = {}) {
  const journal = new Journal({ files: new JournalFiles(folder), days: () => days ?? undefined })
  const recorder = new Recorder(journal, { id: 'one', label: 'One' }, new Redactor(secrets))
  const paths = () => readdirSync(folder).map((name) => join(folder, name))
  const texts = async () => (await journal.read('one')).map(({ text }) => text)
  return { folder, journal, recorder, paths, texts }
}

test('a call that the host did not outlive is on record as possibly done', async () => {
  const { folder, recorder, texts } = start()
  recorder.begin(CLICK).end(OK)
  recorder.begin(CLICK)
  expect(await texts()).toEqual(['Clicked Pay', 'Clicking Pay'])
  expect(await start({ folder }).journal.read('one')).toMatchObject([
    { version: 1, ok: true },
    { ok: false, code: 'CONNECTION_LOST', dispatched: true, text: 'Was clicking Pay when the connection broke' },
  ])
})

test('the files are private, hold no secret, and a torn line costs only itself', async () => {
  const { folder, recorder, paths, texts } = start({ secrets: ['known-secret'] })
  const fill = parseCall('fill', { tabId: 't1', selector: 'text=known-secret', value: 'new-secret' })
  recorder.begin(fill).end({ result: { ok: true, expected: '••••' } })
  appendFileSync(paths()[0], '\n{"version":1,"conversa')
  recorder.begin(CLICK).end(OK)
  expect(await texts()).toEqual(['Filled ••••', 'Clicked Pay'])
  expect(readFileSync(paths()[0], 'utf8')).not.toContain('secret')
  expect([folder, ...paths()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
})

test('records go after their days, at once with 0, and never while the settings are unknown', async () => {
  const { folder, recorder, paths } = start()
  recorder.begin(CLICK).end(OK)
  const age = (days) => utimesSync(paths()[0], new Date(), new Date(Date.now() - days * 86_400_000))
  const leftAfterSweep = (days) =>
    start({ folder, days })
      .journal.sweep()
      .then(() => paths().length)
  age(6.9)
  expect(await leftAfterSweep(7)).toBe(1)
  age(7.1)
  expect([await leftAfterSweep(null), await leftAfterSweep(7)]).toEqual([1, 0])
  recorder.begin(CLICK).end(OK)
  expect(await leftAfterSweep(0)).toBe(0)
})

test('a busy conversation keeps its newest records within its share', async () => {
  const { journal, recorder, paths, texts } = start()
  const long = parseCall('select', { tabId: 't1', selector: '#s', values: Array(50).fill('x'.repeat(5_000)) })
  for (let call = 0; call < 60; call++) recorder.begin(long).end(OK)
  recorder.begin(CLICK).end(OK)
  await journal.sweep()
  const bytes = paths().reduce((sum, path) => sum + statSync(path).size, 0)
  expect(bytes).toBeLessThanOrEqual(LIMITS.conversationJournalBytes)
  expect(bytes).toBeGreaterThan(LIMITS.conversationJournalBytes / 2)
  expect((await texts()).at(-1)).toBe('Clicked Pay')
})

test('with 0 days nothing is written, and memory holds a bounded number of records', async () => {
  const { folder, recorder, texts } = start({ days: 0 })
  for (let call = 0; call < LIMITS.unsavedRecords + 5; call++) recorder.begin(CLICK).end(OK)
  expect(await texts()).toHaveLength(LIMITS.unsavedRecords)
  expect(() => statSync(folder)).toThrow('ENOENT')
})

test('a folder that cannot be written is a problem until it can, and its records stay in memory', async () => {
  const { folder, journal, recorder, texts } = start()
  writeFileSync(folder, '')
  recorder.begin(CLICK).end(OK)
  expect(journal.problem).toContain('not being saved')
  rmSync(folder)
  recorder.begin(CLICK).end(OK)
  expect([journal.problem, await texts()]).toEqual([undefined, ['Clicked Pay', 'Clicked Pay']])
})

test('a late event or answer goes to its own step, and nothing brings a deleted record back', async () => {
  const { journal, recorder } = start()
  const asking = recorder.begin(CLICK)
  asking.end(OK)
  recorder.begin(CLICK).end(OK)
  recorder.addUnparsed('clik', 'INVALID_ARGUMENT')
  recorder.addEvent({ text: 'A popup was blocked.' })
  await recorder.addAnswer(asking.stepId, 'Allow')
  expect((await journal.read('one')).map(({ tool, answers, events }) => [tool, answers, events?.length])).toEqual([
    ['click', ['Allow'], undefined],
    ['click', undefined, 1],
    ['unknown', undefined, undefined],
  ])
  recorder.forget()
  await journal.delete('one')
  recorder.addEvent({ text: 'Another.' })
  expect([await journal.read('one'), await journal.conversations()]).toEqual([[], []])
})
