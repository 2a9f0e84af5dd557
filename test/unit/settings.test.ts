import { lstatSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { getSetting, setSetting, unsetSetting } from '../../host/settings/edit-settings.ts'
import { LiveSettings } from '../../host/settings/live-settings.ts'
import { readSettings } from '../../host/settings/settings-file.ts'
import { editableSettingsSchema, policySchema } from '../../protocol/settings.ts'
import { scratchFolder } from './support/scratch.ts'

function configWith(text) {
  const file = join(scratchFolder(), 'config.json')
  if (text !== undefined) writeFileSync(file, text)
  return file
}

test('without a file the defaults hold', () => {
  expect(readSettings(configWith())).toEqual({
    version: 1,
    sites: { mode: 'ask', allow: [], deny: [], look: [], confirm: [] },
    history: { days: 7 },
    isolated: { headless: true, allow: [], deny: [], privateNetwork: false, trustLocalCertificates: false },
    popups: 'block',
    downloads: 'block',
    chat: {},
    agents: {},
  })
})

test('a byte order mark, CRLF, comments and trailing commas are fine', () => {
  const file = configWith('\ufeff{\r\n// mine\r\n"sites": { "deny": ["https://Bank.example/",], /* ! */ },\r\n}')
  expect(readSettings(file).sites.deny).toEqual(['bank.example'])
})

test.each([
  ['{\n"popups": "allow"\n"downloads": "allow"}', /line 3: .*comma expected/],
  ['{\r\n"sites": {\r\n"denny": []}}', /line 3: sites.denny is not a setting/],
  ['{"sites": {"deny": [\n"a.example",\n"b.example/admin"]}}', /line 3: .*has a path/],
  ['{"sites": {"deny": ["a.example"]},\n"sites": {}}', /line 2: "sites" is given twice/],
  ['{\n"popups": true}', /line 2: popups: .*"block"/],
  ['{"version": 2}', /newer tabreins/],
  ['{"agents": {"a": {"model": "m"}}}', /agents.a: must be/],
  ['[]', /expected object/],
  ['', /empty/],
  ['['.repeat(100_000), /nested/],
  [Buffer.from('\ufeff{}', 'utf16le'), /UTF-8/],
])('broken file %# is INVALID_CONFIG with file, line and cause', (text, cause) => {
  const file = configWith(text)
  expect(() => readSettings(file)).toThrow(cause)
  expect(() => readSettings(file)).toThrow(
    expect.objectContaining({ code: 'INVALID_CONFIG', message: expect.stringContaining(file) }),
  )
})

test('set keeps comments, line ends and a link to the file', async () => {
  const real = configWith('{\r\n  // why\r\n  "popups": "block", // because\r\n}\r\n')
  const file = configWith()
  symlinkSync(real, file)
  await setSetting(file, 'popups', ['allow'])
  expect(readFileSync(real, 'utf8')).toBe('{\r\n  // why\r\n  "popups": "allow", // because\r\n}\r\n')
  await setSetting(file, 'sites.mode', ['any'])
  expect(readFileSync(real, 'utf8')).toMatch(/\/\/ why[\s\S]*\/\/ because/)
  expect(lstatSync(file).isSymbolicLink()).toBe(true)
})

test.each([
  ['sites.allow', ['a.example', 'B.example'], ['a.example', 'b.example']],
  ['sites.allow', ['a.example, b.example'], ['a.example', 'b.example']],
  ['sites.allow', ['["*"]'], ['*']],
  ['sites.allow', [''], []],
  ['isolated.headless', ['false'], false],
  ['popups', ['Allow '], 'allow'],
])('set %s %j in a new, private file', async (key, words, value) => {
  const file = join(scratchFolder(), 'new', 'config.json')
  await setSetting(file, key, words)
  expect(getSetting(file, key)).toEqual(value)
  expect(statSync(file).mode & 0o777).toBe(0o600)
})

test.each([
  ['{}', 'popups', 'maybe', 'INVALID_ARGUMENT'],
  ['{}', 'popup', 'allow', 'INVALID_ARGUMENT'],
  ['{}', '__proto__.popups', 'allow', 'INVALID_ARGUMENT'],
  ['{"popups": "block"}', 'popups.a', 'allow', 'INVALID_ARGUMENT'],
  ['{"popups": ', 'popups', 'allow', 'INVALID_CONFIG'],
  ['{"downloads": 1}', 'popups', 'allow', 'INVALID_CONFIG'],
])('in %s, set %s %s is refused and writes nothing', async (text, key, word, code) => {
  const file = configWith(text)
  await expect(setSetting(file, key, [word])).rejects.toMatchObject({ code })
  expect(readFileSync(file, 'utf8')).toBe(text)
})

test('set can mend a wrong value', async () => {
  const file = configWith('{"popups": "alow"}')
  await setSetting(file, 'popups', ['allow'])
  expect(getSetting(file, 'popups')).toBe('allow')
})

test('get masks keys and environment values at every depth', async () => {
  const agents = { a: { baseUrl: 'http://localhost:1/v1', model: 'm' }, b: { command: 'b', env: { KEY: '98765' } } }
  const file = configWith(JSON.stringify({ agents }))
  await setSetting(file, 'agents.a.apiKey', ['98765'])
  expect(readSettings(file).agents.a.apiKey).toBe('98765')
  for (const key of [undefined, 'agents.a', 'agents.a.apiKey', 'agents.b.env.KEY']) {
    expect(JSON.stringify(getSetting(file, key))).toMatch(/^(?!.*98765).*••••/)
  }
})

test('changes are noticed within a second, and a broken file loosens nothing', () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const file = join(scratchFolder(), 'later', 'config.json')
  const denied = []
  const settings = new LiveSettings(file, (policy) => denied.push(policy.sites.deny))
  const write = (text) => {
    rmSync(dirname(file), { recursive: true, force: true })
    mkdirSync(dirname(file))
    writeFileSync(file, text)
    vi.advanceTimersByTime(999)
  }
  write('{"sites": {"deny": ["a.example"]}}')
  write('{"sites": ')
  expect(() => settings.check()).toThrow(/line 1/)
  expect(settings.current.sites.deny).toEqual(['a.example'])
  write('{"sites": {"deny": ["bb.example"]}}')
  settings.check()
  expect(denied).toEqual([['a.example'], ['bb.example']])
})

test('a file that is broken from the start allows no site', () => {
  const settings = new LiveSettings(configWith('{'), () => {})
  settings.close()
  expect(settings.current.sites).toEqual({ mode: 'allowlist', allow: [], deny: [], look: [], confirm: [] })
})

test.each([
  ['https://api.example/v1?api-version=1&key=98765', 'https://api.example/v1?api-version=••••&key=••••'],
  ['https://api.example/v1?98765', 'https://api.example/v1?••••'],
  ['https://me:98765@api.example:8443/v1', 'https://••••@api.example:8443/v1'],
  ['https://98765@api.example/v1', 'https://••••@api.example/v1'],
  ['http://localhost:1234', 'http://localhost:1234'],
])('get shows the address %s as %s', (baseUrl, shown) => {
  const file = configWith(JSON.stringify({ agents: { a: { baseUrl, model: 'm' } } }))
  expect(getSetting(file, 'agents.a.baseUrl')).toBe(shown)
})

test("a newer host's setting is passed over on the link, and refused in the file", () => {
  const newer = { sites: { deny: ['bank.example'], hours: [] }, isolated: { proxy: '' } }
  for (const schema of [policySchema, editableSettingsSchema])
    expect(schema.parse(newer).sites).toEqual({ mode: 'ask', allow: [], deny: ['bank.example'], look: [], confirm: [] })
  for (const key of ['sites', 'isolated'])
    expect(() => readSettings(configWith(JSON.stringify({ [key]: newer[key] })))).toThrow(/is not a setting/)
})

test('an edit of a list keeps the comments inside it, and the spelling of its other entries', async () => {
  const file = configWith(`{
  "sites": {
    "allow": [
      // Work
      "https://Docs.example/", // Ours
      "old.example",
      /* Home */ "shop.example" // Last
    ]
  }
}`)
  await setSetting(file, 'sites.allow', ['docs.example', 'shop.example', 'new.example'])
  expect(readFileSync(file, 'utf8')).toBe(`{
  "sites": {
    "allow": [
      // Work
      "https://Docs.example/", // Ours
      /* Home */ "shop.example", // Last
      "new.example"
    ]
  }
}`)
})

test('whatever a list holds and wherever its comments stand, an edit gives the entries asked for and loses no comment', () => {
  const sites = fc.uniqueArray(fc.constantFrom('a.example', 'b.example', 'c.example', 'd.example'))
  const gaps = fc.array(fc.constantFrom('', ' ', '\n  ', ' // c, "x" ]\n', '/* c, */', '\r\n// c\r\n'), {
    minLength: 10,
    maxLength: 10,
  })
  const keepsComments = async (before, after, between, hasLastComma) => {
    const entries = before.map((site, index) => `${between[2 * index]}"${site}"${between[2 * index + 1]}`)
    const text = `{ "sites": { "look": [${entries.join(',')}${hasLastComma && entries.length > 0 ? ',' : ''}${between[9]}] } }`
    const file = configWith(text)
    await setSetting(file, 'sites.look', [JSON.stringify(after)])
    expect(readSettings(file).sites.look.sort()).toEqual(after.toSorted())
    expect(readFileSync(file, 'utf8').match(/\/[/*] c/g)).toEqual(text.match(/\/[/*] c/g))
  }
  return fc.assert(fc.asyncProperty(sites, sites, gaps, fc.boolean(), keepsComments), { seed: 13, numRuns: 80 })
})

test('unset removes one key and no comment, mends a misspelt key, and refuses what would break the file', async () => {
  const file = configWith(
    '{\n  // Mine\n  "popups": "allow",\n  "sites": { "denny": [] },\n  "agents": { "a": { "command": "x" } }\n}',
  )
  expect(await unsetSetting(file, 'sites.denny')).toBe(true)
  expect(await unsetSetting(file, 'popups')).toBe(true)
  expect(await unsetSetting(file, 'popups')).toBe(false)
  await expect(unsetSetting(file, 'popup')).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  await expect(unsetSetting(file, 'agents.a.command')).rejects.toThrow('Nothing was changed')
  await unsetSetting(file, 'agents')
  expect(readFileSync(file, 'utf8')).toBe('{\n  // Mine\n  "sites": { }\n}')
})
