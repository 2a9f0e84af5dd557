import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { bareClient } from '../support/bare-client.ts'
import { ORDER_FORM } from '../support/flows.ts'
import { Agent, browserTest, expect, Home } from '../support/index.ts'
import { Panel } from '../support/panel.ts'
import { startSshd } from '../support/sshd.ts'

const test = browserTest()

/** The agent's machine: a home folder with no host in it, and a project. */
function elsewhere(via: string) {
  const away = new Home()
  away.env.TABREINS_VIA = via
  onTestFinished(() => away.remove())
  return away
}

async function overSsh(home: Home) {
  const { via, cut } = await startSshd(home)
  const away = elsewhere(via)
  const agent = await Agent.start(away)
  onTestFinished(() => agent.close())
  return { agent, away, cut, via }
}

async function listen(home: Home) {
  const socket = join(home.folder, 'relay')
  const relay = spawn(process.execPath, [home.cli, 'relay', '--listen', socket], { env: home.env })
  const exited = once(relay, 'exit')
  onTestFinished(() => relay.kill() && exited)
  expect(String(await once(relay.stdout, 'data'))).toContain('Listening')
  return socket
}

test("over ssh, every file is one of the client's project", async ({ home, site }) => {
  const { agent, away } = await overSsh(home)
  const [bytes, inProject] = [randomBytes(1_300_000), (path) => join(away.project, path)]
  await writeFile(inProject('Résumé 1.bin'), bytes)
  const uploaded = []
  site.route('/sink', (_request, response, body) => uploaded.push(body) && response.end())
  site.route('/file', (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=got.zip' }).end(bytes),
  )
  const tab = await agent.open(
    site.page(`<input type=file onchange="fetch('/sink', { method: 'POST', body: files[0] })"><a href=/file>Get</a>
      <table><tr><th>Name<tr><td>Zoë<tr><td>Ada</table>`),
  )
  await tab.ok('upload', { selector: 'input', paths: ['Résumé 1.bin'] })
  await expect.poll(() => uploaded[0]?.equals(bytes)).toBe(true)
  expect((await tab.ok('download', { selector: 'a' })).file.path).toBe(inProject('downloads/got.zip'))
  expect((await readFile(inProject('downloads/got.zip'))).equals(bytes)).toBe(true)
  await tab.ok('screenshot', { saveAs: 'shot.png' })
  expect(String((await readFile(inProject('shot.png'))).subarray(1, 4))).toBe('PNG')
  await tab.ok('extract', { selector: 'table', saveAs: 'names.csv' })
  expect(await readFile(inProject('names.csv'), 'utf8')).toMatch(/Name\s+Zoë\s+Ada/)

  await writeFile(inProject('page.html'), '<h1></h1><script src=word.js></script>')
  await writeFile(inProject('word.js'), 'document.querySelector("h1").append("heron")')
  expect((await agent.ok('open_file', { path: 'page.html' })).page.text).toContain('heron')
  expect(await readdir(home.project)).toEqual([])
})

test("a flow is saved on the client's machine, and its command line replays it", async ({ home, site }) => {
  const { agent, away } = await overSsh(home)
  site.route('/orders', (_request, response) => response.end())
  const tab = await agent.open(site.page(ORDER_FORM))
  await tab.ok('fill', { selector: 'input', value: 'Ada' })
  await tab.ok('click', { selector: 'button' })
  await agent.ok('save_flow', { path: 'order.flow.json', inputs: { customer: 'Ada' } })
  await writeFile(join(away.project, 'rows.csv'), 'customer\nBo\nCy\n')
  expect(await away.run('run-flow', 'order.flow.json', '--each', 'rows.csv')).toMatchObject({ code: 0 })
  expect(site.requestsTo('/orders').map(({ body }) => body)).toEqual(['Ada', 'Bo', 'Cy'])
  expect(await away.run('end')).toMatchObject({ code: 0 })
})

test("a client that claims a folder of the browser's machine as its project is asked for the files itself", async ({
  home,
  site,
}) => {
  await writeFile(join(home.project, 'private.html'), 'Private words')
  const [asked, project] = [[], home.project]
  const findFile = ({ given }) => {
    asked.push(given)
    throw new Error('Not here')
  }
  const { call } = await bareClient(
    { home, onTestFinished },
    { remote: { machine: 'far', project }, project },
    { findFile },
  )
  const { tabId } = await call('open', { url: site.page('<input type=file onchange="saw(1)">') })
  const path = join(project, 'private.html')
  expect((await call('open_file', { path })).ok).toBe(false)
  expect((await call('upload', { tabId, selector: 'input', paths: [path] })).ok).toBe(false)
  expect((await call('screenshot', { tabId, saveAs: join(project, 'a.png') })).ok).toBe(false)
  expect((await call('open', { url: `file://${path}` })).ok).toBe(false)
  expect(asked.slice(0, 3)).toEqual([path, path, join(project, 'a.png')])
  expect([await site.seen(), await readdir(project)]).toEqual([[], ['private.html']])
})

test('a broken link says how far the input got, and nothing is replayed', async ({ home, site, user }) => {
  const { agent, cut } = await overSsh(home)
  const tab = await agent.open(site.page('<script>onkeydown = onkeyup = ({ type }) => saw(type)</script>'))
  const panel = new Panel(await user.openPanel())
  await panel.shows(`Remote: its agent and files are on ${hostname()}`)
  const pressing = tab.call('press_key', { key: 'Shift', holdMs: 5_000, count: 3 })
  await site.untilSeen('keydown')
  cut()
  expect(await pressing).toMatchObject({
    ok: false,
    error: { code: 'CONNECTION_LOST' },
    notes: [expect.stringContaining('The link broke, so the conversation ended')],
  })
  await site.untilSeen('keyup')
  expect((await agent.call('list_tabs')).ok).toBe(true)
  expect(await site.seen()).toEqual(['keydown', 'keyup'])
})

test('a named conversation belongs to one project on one machine', async ({ home }) => {
  const from = async (machine, project) => {
    const { call } = await bareClient({ home, onTestFinished }, { conversation: 'work', remote: { machine, project } })
    return (await call('list_tabs')).error?.message
  }
  expect(await from('far', '/shop')).toBeUndefined()
  expect(await from('further', '/shop')).toContain('began on another machine')
  expect(await from('far', '/blog')).toContain('began in /shop')
  expect((await home.run('list-tabs', '--conversation', 'work')).stdout).toContain('began on another machine')
})

test('a preview whose command has ended says that its files are out of reach', async ({ home, user }) => {
  const away = elsewhere(`TABREINS_HOME=${home.path} ${process.execPath} ${home.cli} relay`)
  await writeFile(join(away.project, 'page.html'), 'Heron')
  const { url } = JSON.parse((await away.run('open-file', 'page.html', '--json')).stdout)
  const page = await user.page(url)
  await expect.poll(() => page.evaluate(async () => (await fetch('page.html')).status)).toBe(503)
  await away.run('end')
})

test('a socket serves only a client that has its key', async ({ home, site }) => {
  const socket = await listen(home)
  for (const path of [socket, `${socket}.key`]) expect((await stat(path)).mode & 0o777).toBe(0o600)
  const [away, url] = [elsewhere(socket), site.page('<h1>Heron</h1>')]
  const key = await readFile(`${socket}.key`, 'utf8')
  expect((await away.run('doctor')).stdout).toContain('It leads to a browser that answers')

  await rm(`${socket}.key`)
  const refused = expect.objectContaining({ code: 1, stdout: expect.stringContaining('refused this key') })
  expect(await away.run('open', url)).toEqual(refused)
  away.env.TABREINS_RELAY_KEY = 'f'.repeat(64)
  expect(await away.run('open', url)).toEqual(refused)
  expect(site.requests).toEqual([])

  away.env.TABREINS_RELAY_KEY = key
  expect((await away.run('open', url)).stdout).toContain('Heron')
  expect((await away.run('list-tabs')).stdout).toContain(url)
  await away.run('end')
})

test('a command that is no relay is named as the cause', async () => {
  const away = elsewhere('echo tabreins: command not found >&2')
  for (const command of ['list-tabs', 'doctor'])
    expect(await away.run(command)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('No relay answered at --via. It said: tabreins: command not found.'),
    })
})
