import { spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { FrameReader } from '../../host/native-bridge.ts'
import { clientLines } from '../../host/setup/install/client-lines.ts'
import { scriptsFor } from '../../host/setup/install/launcher.ts'
import { nodePlaces } from '../../host/setup/install/node-places.ts'
import { homeAt } from '../../host/shared/home.ts'
import { quoteForShell } from '../../host/shared/shell.ts'
import { scratchFolder } from './support/scratch.ts'

const ODD = `it's "ü" 日本 $HOME %PATH% \`id\` * \\ \n;`

function put(file, text) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text, { mode: 0o755 })
  return file
}

/** A Node that says which one it is, and may claim another version. */
function nodeAt(file, name, version = '22.1.0') {
  const claim = put(`${file}.cjs`, `Object.defineProperty(process.versions, 'node', { value: '${version}' })`)
  return put(file, `#!/bin/sh\nWHICH=${name} exec ${[process.execPath, '-r', claim].map(quoteForShell).join(' ')} "$@"`)
}

function run(script, { home, node, places = [] }, ...args) {
  const report = `console.log(JSON.stringify({ home: process.env.TABREINS_HOME, which: process.env.WHICH,
    args: process.argv.slice(2), input: require('fs').readFileSync(0, 'utf8') }))`
  for (const name of ['native-host.js', 'cli.js']) put(join(home, 'host', name), report)
  const file = put(join(home, 'host', script), scriptsFor('linux', { node, home, places })[script])
  const { status, stdout, stderr } = spawnSync(file, args, { env: { PATH: '/none' }, input: 'hello' })
  return status === 0 ? JSON.parse(stdout) : { status, stdout, stderr: String(stderr) }
}

test('both scripts carry Node and the home folder through a bare PATH and any characters', () => {
  const home = join(scratchFolder(), ODD)
  const node = nodeAt(join(home, 'node'), 'own')
  expect(run('launcher', { home, node }, 'chrome-extension://x/')).toEqual({
    home,
    which: 'own',
    args: [],
    input: 'hello',
  })
  expect(run('command', { home, node }, ODD, '')).toMatchObject({ home, args: [ODD, ''] })
})

test.each([
  '.nvm/versions/node/v22.1.0/bin',
  '.local/share/fnm/node-versions/v22.1.0/installation/bin',
  '.volta/tools/image/node/22.1.0/bin',
  '.local/share/mise/installs/node/22/bin',
  'on the path',
])('with its own Node gone, the launcher passes over an old one and finds that in %s', (folder) => {
  const userHome = join(scratchFolder(), ODD)
  nodeAt(join(userHome, 'old/node'), 'old', '20.9.0')
  nodeAt(join(userHome, folder, 'node'), 'new')
  const path = [join(userHome, 'old'), join(userHome, 'on the path')]
  const places = nodePlaces({ platform: 'linux', userHome, env: {} }, path)
  const parts = { home: join(userHome, 'home'), node: join(userHome, 'gone/node'), places }
  expect(run('launcher', parts)).toMatchObject({ which: 'new', input: 'hello' })
})

test('with no Node at all the launcher tells the browser so, and the command its user', () => {
  const home = scratchFolder()
  const parts = { home, node: join(home, 'gone') }
  const message = expect.stringContaining('Found no Node 20.19 or later')
  expect(run('command', parts)).toMatchObject({ status: 127, stderr: message })
  expect([...new FrameReader().read(run('launcher', parts).stdout)]).toEqual([
    { type: 'refusal', id: 1, error: { code: 'NOT_CONNECTED', message } },
  ])
})

test('the Windows launcher keeps paths as text, needs no PATH, and looks for another Node', () => {
  const userHome = 'C:\\Users\\Zoë & 100%'
  const places = nodePlaces({ platform: 'win32', userHome, env: {} }, ['D:\\tools (x86)'])
  const { launcher } = scriptsFor('win32', { node: 'C:\\%a%\\node.exe', home: `${userHome}\\t`, places })
  const lines = launcher.split('\r\n')
  expect(lines).toContain('set "TABREINS_HOME=C:\\Users\\Zoë & 100%%\\t"')
  expect(lines).toContain('set "TABREINS_NODE=C:\\%%a%%\\node.exe"')
  expect(launcher).toContain('if exist "D:\\tools (x86)\\node.exe"')
  expect(launcher).toContain('for /d %%D in ("C:\\Users\\Zoë & 100%%\\AppData\\Local\\nvm\\*")')
  expect(launcher.indexOf('System32\\chcp.com" 65001 <nul')).toSatisfy((at) => at > 0 && at < launcher.indexOf('ë'))
  expect(launcher.replace(/"[^"]*"/g, '')).not.toMatch(/Users|tools/)
})

test("a client's line reaches the client word for word through a shell", () => {
  const home = homeAt(join(scratchFolder(), ODD))
  const [claude, codex, cursor, vsCode] = clientLines(home, 'linux').map(({ line }) => line)
  const command = join(home.host, 'tabreins')
  for (const line of [claude, codex]) {
    const { stdout } = spawnSync('/bin/sh', ['-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' })
    expect(stdout.split('\0').slice(-4)).toEqual(['--', command, 'mcp', ''])
  }
  expect(JSON.parse(cursor).mcpServers.tabreins).toEqual({ command, args: ['mcp'] })
  expect(JSON.parse(vsCode).servers.tabreins).toMatchObject({ command })
  expect(JSON.parse(clientLines(home, 'win32')[2].line).mcpServers.tabreins).toMatchObject({
    command: process.execPath,
    env: { TABREINS_HOME: home.root },
  })
})
