import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { cp, mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest'
import { ROOT } from '../../scripts/lib/root.ts'
import { buildAcpAgent } from '../support/build-acp-agent.ts'
import { Chat } from '../support/chat.ts'
import { Agent, until } from '../support/index.ts'
import { nextRelease } from '../support/next-release.ts'
import { Site } from '../support/site.ts'
import { User } from '../support/user.ts'
import { Windows } from './windows.ts'

const windows = new Windows()
// Wine's cmd cannot read npm.cmd.
const NPM = '"C:\\Program Files\\nodejs\\node_modules\\npm\\bin\\npm-cli.js"'
const inProject = (name) => join(windows.project, name)

async function ok(line, env) {
  const { code, stdout, stderr } = await windows.shell(line, env)
  expect(code, `${line}\n${stdout}${stderr}`).toBe(0)
  return stdout
}

/** By the real npm for Windows, which writes the .cmd files. */
async function installGlobally(folder, command) {
  const packed = await promisify(execFile)('npm', ['pack', '--ignore-scripts', '--silent'], { cwd: folder })
  const flags = '--offline --no-audit --no-update-notifier --prefix "%APPDATA%\\npm"'
  await ok(`node ${NPM} install --global ${flags} Z:${join(folder, packed.stdout.trim())}`)
  // Wine's cmd stops at the jump with which such a file avoids a question after Ctrl+C.
  const file = windows.onLinux(`${windows.user}\\AppData\\Roaming\\npm\\${command}.cmd`)
  await writeFile(file, (await readFile(file, 'utf8')).replace(/^endLocal & goto .*%COMSPEC% & /m, ''))
}

beforeAll(async () => {
  await windows.start()
  const [own, agent] = ['package', 'agent'].map((name) => join(windows.folder, name))
  await cp(inject('run').dist, join(own, 'dist'), { recursive: true })
  const manifest = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'))
  await writeFile(join(own, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }))
  await installGlobally(own, 'tabreins')

  // The scripted agent, under a name that the panel looks for.
  await buildAcpAgent(agent)
  const start = "#!/usr/bin/env node\nprocess.env.AGENT_LOG = 'agent.log'\nawait import('./agent.mjs')\n"
  await writeFile(join(agent, 'start.mjs'), start)
  await writeFile(
    join(agent, 'package.json'),
    '{ "name": "agent", "version": "1.0.0", "bin": { "opencode": "start.mjs" } }',
  )
  await installGlobally(agent, 'opencode')
  await mkdir(windows.onLinux(`${windows.user}\\AppData\\Local\\Google\\Chrome\\User Data`), { recursive: true })
})

afterAll(() => windows.stop())

/** Each test starts from `setup`, and ends with `uninstall`. */
async function setUp(flags = '') {
  expect(await ok(`tabreins setup ${flags}`)).toContain('Registered the host with: Chrome')
  const [chromium, site] = [await windows.startBrowser(), await Site.start()]
  onTestFinished(async () => {
    await Promise.all([chromium.quit(), site.close()])
    await until('the host to exit', async () => (await windows.hostRecords()).length === 0)
    await ok('tabreins uninstall')
  })
  await until('the host', async () => (await windows.hostRecords()).length, 60_000)
  return { chromium, site }
}

test('doctor finds every link whole, and the command line acts in the browser', async () => {
  const { site } = await setUp('--client cursor')
  const report = await ok('tabreins doctor')
  expect(report).toMatch(/ok +client +Cursor starts .*Zoë Müller/)
  expect(report).toContain('Everything works.')
  const url = site.page('<input oninput="saw(value)"><button onclick="saw(1)">Grüße</button>')
  const { tabId, page } = JSON.parse(await ok(`tabreins open ${url} --json`))
  expect(page.text).toContain('Grüße')
  await ok(`tabreins fill ${tabId} input "Zoë & Co"`)
  await ok(`tabreins click ${tabId} text=Grüße`)
  expect(await site.seen()).toEqual(['Zoë & Co', 1])
  expect((await windows.shell(`tabreins click ${tabId} text=Missing`)).code).toBe(1)

  await ok('tabreins config set agents.local baseUrl=http://127.0.0.1:1/v1 model=small')
  expect(JSON.parse(await ok('tabreins config get agents.local'))).toMatchObject({ model: 'small' })
  await ok('tabreins config unset agents.local')
})

test.for([
  ['directly', []],
  ['through a relay', ['--via', 'tabreins relay']],
])('an MCP client uses files of its project and no others, %s', async ([way, args]) => {
  const { site } = await setUp()
  const agent = await Agent.start(windows, { args })
  onTestFinished(() => agent.close())
  await writeFile(inProject('Résumé 1.html'), '<meta charset=utf-8><h1>Heron</h1>')
  expect((await agent.ok('open_file', { path: 'Résumé 1.html' })).page.text).toContain('Heron')
  const file = site.route('/file', (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=a.txt' }).end('Words'),
  )
  const tab = await agent.open(site.page(`<input type=file onchange="saw(files[0].name)"><a href="${file}">Get</a>`))
  await tab.ok('upload', { selector: 'input', paths: [`${windows.user}\\My Café\\Résumé 1.html`] })
  expect(await site.seen()).toEqual(['Résumé 1.html'])
  await tab.ok('screenshot', { saveAs: `${way}\\shot.png` })
  expect(String((await readFile(inProject(`${way}/shot.png`))).subarray(1, 4))).toBe('PNG')
  const saved = await tab.ok('download', { selector: 'a' })
  expect(await readFile(windows.onLinux(saved.file.path), 'utf8')).toBe('Words')
  for (const saveAs of ['..\\shot.png', 'Z:\\shot.png'])
    expect((await tab.call('screenshot', { saveAs })).error.message).toContain('leads outside the project')
})

test("the panel finds an agent that npm installed, and never runs a project's program of that name", async () => {
  const { chromium, site } = await setUp()
  await writeFile(inProject('opencode.cmd'), '@echo taken> taken.txt\r\n')
  const user = new User(chromium)
  await user.open(site.page('<button onclick="saw(1)">Go</button>'))
  const chat = new Chat(await user.openPanel())
  await chat.press('Use opencode')
  await chat.press('New conversation')
  await chat.useProject(`${windows.user}\\My Café`)
  await chat.send('Do click, answer one')
  await expect.poll(() => chat.text()).toContain('Finished one.')
  expect([await site.seen(), existsSync(inProject('taken.txt'))]).toEqual([[1], false])
})

test('an upgrade reaches the running browser', async () => {
  await setUp()
  await nextRelease(windows)
  await ok(`node Z:${windows.folder}/cache/host/cli.js setup`)
  await expect
    .poll(() => readFile(join(windows.path, 'host.log'), 'utf8'))
    .toContain('"host":"9.0.0","extension":"9.0.0"')
  expect(await ok('"%LOCALAPPDATA%\\tabreins\\Data\\host\\tabreins.cmd" --version')).toContain('9.0.0')
  await ok('tabreins list-tabs')
})

test('a second home gives the registry key back, and uninstall leaves nothing of ours', async () => {
  await ok('tabreins setup --client cursor')
  const [own, other] = [await windows.manifest(), { TABREINS_HOME: 'C:\\other' }]
  await ok('tabreins setup --user-data-dir C:\\profile', other)
  expect((await windows.manifest()).path).toBe('C:\\other\\host\\launcher.cmd')
  await ok('tabreins uninstall', other)
  expect(await windows.manifest()).toEqual(own)

  await ok('"%LOCALAPPDATA%\\tabreins\\Data\\host\\tabreins.cmd" uninstall')
  expect(await windows.manifest()).toBeUndefined()
  const left = ['host', 'extension'].map((name) => readdir(join(windows.path, name)).catch(() => []))
  expect((await Promise.all(left)).flat()).toEqual([])
  expect(await readFile(windows.onLinux(`${windows.user}\\.cursor\\mcp.json`), 'utf8')).not.toContain('tabreins')
})
