// Records a release in test/release/records/. CONTRIBUTING.md has the command.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { build } from 'vite'
import { inject } from 'vitest'
import { browserTest, type Home, until } from '../support/index.ts'
import { Panel } from '../support/panel.ts'
import { readInterface } from './interface.ts'
import { RECORDS } from './records.ts'

if (!process.env.TABREINS_BUILD) throw new Error("Set TABREINS_BUILD to the dist folder of the release's checkout.")
const checkout = dirname(resolve(process.env.TABREINS_BUILD))
const { version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'))
const commit = execFileSync('git', ['rev-parse', '--short=7', 'HEAD'], { cwd: checkout, encoding: 'utf8' }).trim()

function save(name: string, text: string) {
  const file = join(RECORDS, `${version}-${commit}`, name)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
}

/** JSON with one entry a line, so that it can be searched and compared. */
function inLines(parts: object) {
  const lines = (part) =>
    Array.isArray(part)
      ? JSON.stringify(part)
      : `{\n${Object.entries(part)
          .map(([name, entry]) => `    ${JSON.stringify(name)}: ${JSON.stringify(entry)}`)
          .join(',\n')}\n  }`
  return `{\n${Object.entries(parts)
    .map(([name, part]) => `  "${name}": ${lines(part)}`)
    .join(',\n')}\n}\n`
}

/** Gives every setting a value. */
async function configure(home: Home) {
  const outDir = join(home.folder, 'agent')
  const ssr = join(import.meta.dirname, '../support/acp-agent.ts')
  const rolldownOptions = { output: { entryFileNames: 'agent.mjs' } }
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: { ssr, outDir, rolldownOptions },
  })
  const env = { AGENT_LOG: join(outDir, 'log'), AGENT_KEY: 'dummy-key' }
  const settings = {
    sites: { mode: 'allowlist', allow: ['localhost', '127.0.0.1', 'example.com'], deny: ['bank.example'] },
    isolated: { headless: false, allow: ['localhost'], deny: ['ads.example'], privateNetwork: true },
    popups: 'block',
    downloads: 'allow',
    'agents.scripted': { command: process.execPath, args: [join(outDir, 'agent.mjs')], env, vision: false },
    'agents.model': { baseUrl: 'http://localhost:1/v1', model: 'small', apiKey: 'dummy-key', vision: true },
  }
  for (const [key, value] of Object.entries(settings)) await run(home, 'config', 'set', key, JSON.stringify(value))
}

async function run(home: Home, ...args: string[]) {
  const { code, stdout, stderr } = await home.run(...args)
  if (code !== 0) throw new Error(`tabreins ${args[0]} failed: ${stdout}${stderr}`)
  return stdout
}

/** Leaves a transcript with every kind of entry, a grant, a pause, and a name for the browser. */
async function chat(panel: Panel) {
  await panel.press('New conversation')
  await until('the agent', async () => (await panel.page.select('select[aria-label=Agent]', 'scripted')).length > 0)
  await panel.enter('Message', 'Do think, plan, shell, click, password, answer one')
  await panel.press('Do not')
  await panel.shows('Use the browser: fill')
  await panel.press('Go ahead')
  await panel.shows('Finished one.')
  await panel.press('Allow for this conversation')
  await panel.enter('Message', 'Do crash')
  await panel.shows('Bad key')
  await panel.press('Pause')
  await panel.press('Settings')
  await panel.enter('Browser name', 'work')
  await panel.shows('--browser work')
}

const test = browserTest()

test('the interface', async ({ home }) => {
  save('interface.json', inLines(await readInterface(checkout, inject('run').dist, home.path)))
})

test('the stored files', async ({ home, chromium, user, site }) => {
  const neutral = (text: string) =>
    text
      .replaceAll(home.folder, '/home/user')
      .replaceAll(process.execPath, '/usr/bin/node')
      .replace(/(?<="token":")\w+/, (token) => '0'.repeat(token.length))
  const keep = (name: string) => save(`home/${name}`, neutral(readFileSync(join(home.path, name), 'utf8')))
  const keepAll = (folder: string, ending: string) => {
    for (const name of readdirSync(join(home.path, folder))) if (name.endsWith(ending)) keep(`${folder}/${name}`)
  }
  home.env.PATH = '/usr/local/bin:/usr/bin:/bin'
  await run(home, 'setup', '--user-data-dir', chromium.profile)
  await configure(home)
  await user.open(
    site.page('<title>Form</title><input type=password><button onclick="window.open(location)">Go</button>'),
  )
  await chat(new Panel(await user.openPanel()))
  writeFileSync(join(home.project, 'index.html'), '<title>Draft</title>Draft')
  const { tabId } = JSON.parse(await run(home, 'open-file', 'index.html', '--conversation', 'draft', '--json'))
  await run(
    home,
    'resize',
    tabId,
    '--width',
    '390',
    '--height',
    '844',
    '--color-scheme',
    'dark',
    '--conversation',
    'draft',
  )

  for (const name of ['config.json', 'setup.json', 'browsers.json']) keep(name)
  keepAll('transcripts', '.jsonl')
  keepAll('run', '.json')
  const { session } = await user.evaluate(() => chrome.storage.session.get('session'))

  // The extension stores a handover when its files are replaced. Its reload is held back, or that would use it up.
  await user.evaluate(() => void Object.assign(chrome.runtime, { reload() {} }))
  writeFileSync(join(home.path, 'extension/build.json'), JSON.stringify({ build: 'next' }))
  await chromium.killHost()
  const { profile, handover } = await until('the handover', async () => {
    const local = await user.evaluate(() => chrome.storage.local.get())
    return local.handover && local
  })
  save('extension.json', neutral(`${JSON.stringify({ profile, session, handover }, null, 2)}\n`))
})
