import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { profileRecordSchema, sessionRecordSchema } from '../../extension/background/storage/records.ts'
import { nameOf } from '../../host/server/browser-names.ts'
import { Transcript } from '../../host/server/chat/transcript.ts'
import { readSettings } from '../../host/settings/settings-file.ts'
import { homeAt } from '../../host/shared/home.ts'
import { readHostRecords } from '../../host/shared/host-records.ts'
import { readSetupRecord } from '../../host/shared/setup-record.ts'
import { brokenPromises } from '../release/broken-promises.ts'
import { releases } from '../release/records.ts'

describe.each(releases())('what $name stored opens whole', ({ home: folder, json }) => {
  const home = homeAt(folder)

  test('the settings', () => {
    expect(readSettings(home.config)).toMatchObject(json('home/config.json'))
  })

  test('the record of setup', async () => {
    expect(await readSetupRecord(home)).toMatchObject(json('home/setup.json'))
  })

  test("a browser's name", async () => {
    expect(await nameOf(home, { profileId: json('extension.json').profile.id, browser: 'chromium' })).toBe('work')
  })

  test("a running host's record", async () => {
    const [name] = readdirSync(join(folder, 'run'))
    expect(await readHostRecords(home)).toMatchObject([json(`home/run/${name}`)])
  })

  test('a transcript with every kind of entry', async () => {
    const [name] = readdirSync(join(folder, 'transcripts'))
    const lines = readFileSync(join(folder, 'transcripts', name), 'utf8')
      .split('\n')
      .filter(Boolean)
    const written = new Map()
    for (const { entry, more } of lines.map((line) => JSON.parse(line))) {
      if (entry) written.set(entry.id, entry)
      if (more) written.get(more.id).body.text += more.text
    }
    const { entries } = await Transcript.open(home.transcripts, basename(name, '.jsonl'))
    expect(entries).toMatchObject([...written.values()])
    expect(entries.map(({ body }) => body.kind)).toEqual(
      expect.arrayContaining(['user', 'answer', 'thought', 'step', 'tool', 'plan', 'permission', 'notice']),
    )
  })

  test("the extension's profile and session", () => {
    const { profile, session } = json('extension.json')
    expect(profileRecordSchema.parse(profile)).toMatchObject(profile)
    expect(sessionRecordSchema.parse(session)).toMatchObject(session)
  })
})

describe('the comparison with a release', () => {
  const released = releases()[0].json('interface.json')
  const after = (change) => {
    const today = structuredClone(released)
    change(today)
    return brokenPromises(released, today)
  }
  const flagsOf = (today) => today.commands['tabreins click'].flags

  test('allows additions', () => {
    const additions = (today) => {
      today.mcpTools['click.force'] = { type: 'boolean' }
      today.mcpTools.pinch = { type: 'object' }
      today.mcpTools['pinch.tabId'] = { type: 'string', required: true }
      today.arguments['click.count'].maximum = 50
      today.arguments['fill.value'].required = undefined
      today.results['result.error.code'].values.push('ENDED')
      today.commands['tabreins fill'].positionals[2] = '[value]'
      flagsOf(today)[flagsOf(today).indexOf('--dialog <dismiss|accept>')] = '--dialog <dismiss|accept|ask>'
    }
    expect(after(additions)).toEqual([])
  })

  test.each([
    ['mcpTools click.double is gone', (today) => delete today.mcpTools['click.double']],
    ['mcpTools click.why is newly required', (today) => (today.mcpTools['click.why'] = { required: true })],
    ['arguments click.count is newly required', (today) => (today.arguments['click.count'].required = true)],
    ['arguments click.count: maximum fell', (today) => today.arguments['click.count'].maximum--],
    ['arguments open.url: minLength rose', (today) => (today.arguments['open.url'].minLength = 4)],
    ['arguments open.url: takes only some values', (today) => (today.arguments['open.url'].values = ['a'])],
    ['result.status: has another type', (today) => (today.results['result.status'].type = 'string')],
    ['result.ok: is no longer always there', (today) => delete today.results['result.ok'].required],
    ['result.error.code: value INTERNAL is gone', (today) => today.results['result.error.code'].values.pop()],
    ['tabreins click takes other arguments', (today) => today.commands['tabreins click'].positionals.reverse()],
    ['tabreins click --count <number> is gone', (today) => flagsOf(today).shift()],
    ['tabreins config set is gone', (today) => delete today.commands['tabreins config set']],
    ['sdkMethods listTabs is gone', (today) => today.sdkMethods.shift()],
    ['entryPoints agent-keeper.js is gone', (today) => today.entryPoints.shift()],
  ])('finds that %s', (message, change) => {
    expect(after(change)).toEqual([message])
  })
})
