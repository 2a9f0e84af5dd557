import { type ChildProcess, execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { connect } from 'node:net'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { browserTest, expect } from '../support/index.ts'
import { librariesLoadedBy } from '../support/loaded-libraries.ts'

const test = browserTest()

const KEYS = '<script>onkeydown = onkeyup = ({ type }) => saw(type)</script>'
const opened = async (home, ...words) => JSON.parse((await home.run(...words, '--json')).stdout)

/** Starts a command that holds a key for long. */
async function holdKey(home, site) {
  const { tabId } = await opened(home, 'open', site.page(KEYS))
  const words = [home.cli, 'press-key', tabId, 'Shift', '--hold-ms', '5000', '--count', '3', '--json']
  let child: ChildProcess
  const printed = new Promise((resolve) => {
    child = execFile(process.execPath, words, { env: home.env, cwd: home.project }, (_error, stdout) => resolve(stdout))
  })
  await site.untilSeen('keydown')
  return { child, printed, tabId }
}

test('with a host running, a subcommand loads no parser and no protocol library', async ({ home }) => {
  await writeFile(join(home.project, 'a.html'), '<button onclick="this.append(\'ed\')">Click</button>')
  const { tabId } = await opened(home, 'open-file', 'a.html')
  expect(librariesLoadedBy(home, 'click', tabId, 'e1')).toEqual(['env-paths'])
  expect((await home.run('inspect', tabId)).stdout).toContain('Clicked')
})

test("the command's own folders, input and mistakes count as without a host", async ({ home }) => {
  const [sub, temporary] = [join(home.project, 'sub'), join(home.folder, 'temporary')]
  await Promise.all([mkdir(sub), mkdir(temporary)])
  await writeFile(join(sub, 'a.html'), '<button>Go</button>')
  home.env.TMPDIR = temporary
  const there = ['--project', 'sub']
  const { tabId } = await opened(home, 'open-file', 'a.html', ...there)
  const { image } = await opened(home, 'screenshot', tabId, ...there)
  expect([image.path.startsWith(temporary), (await readFile(image.path)).includes('PNG')]).toEqual([true, true])
  expect(await home.runWithInput('[{"tool":"click","selector":"e1"}]', 'batch', tabId, '-', ...there)).toMatchObject({
    code: 0,
  })
  expect(await home.run('click', tabId)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('<tabId> <selector>'),
  })
  expect((await home.run('click', '--help')).stdout).toContain('Example:')
  expect((await opened(home, 'list-tabs', '--project', '')).error.code).toBe('INVALID_ARGUMENT')
  home.env.HOME = home.project
  expect((await opened(home, 'open-file', 'sub/a.html')).error.message).toContain('has no project')
})

test.for(['SIGINT', 'SIGKILL'])('%s to the command ends its input', async (signal, { home, site }) => {
  const { child, printed, tabId } = await holdKey(home, site)
  child.kill(signal)
  expect(await printed).toMatch(signal === 'SIGINT' ? /"code":"CANCELLED".*"dispatched":true/ : /^$/)
  expect((await home.run('inspect', tabId)).code).toBe(0)
  expect(await site.seen()).toEqual(['keydown', 'keyup'])
})

test('a host sends no call for a command that has given up on it', async ({ home, site }) => {
  const { tabId } = await opened(home, 'open', site.page('<button onclick="saw(1)">Go</button>'))
  const [{ socket: path, token }] = await home.hostRecords()
  const request = { words: ['click', tabId, 'e1'], workingDirectory: home.project, userHome: homedir() }
  const socket = connect(path)
  socket.write(
    `GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: command\r\nAuthorization: Bearer ${token}\r\n\r\n${JSON.stringify(request)}\n`,
  )
  expect(String(await once(socket, 'data'))).toContain('sending')
  await once(socket.end(), 'close')
  await home.run('click', tabId, 'e1')
  expect(await site.seen()).toEqual([1])
})

test('a command whose host dies says so, and does not run again by itself', async ({ chromium, home, site }) => {
  const { printed, tabId } = await holdKey(home, site)
  await chromium.killHost()
  expect(JSON.parse(await printed)).toMatchObject({
    error: { code: 'CONNECTION_LOST' },
    dispatched: true,
    requested: 3,
  })
  await chromium.untilHostListens()
  expect((await home.run('inspect', tabId)).code).toBe(0)
  expect(await site.seen()).toEqual(['keydown', 'keyup'])
})
