import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { parse } from 'jsonc-parser'
import { expect, onTestFinished, test } from 'vitest'
import { Chromium } from '../support/chromium.ts'
import { Home, until } from '../support/index.ts'

// The clients that have a command of their own are tried for real by `npm run test:agents`.

const CURSOR = '.cursor/mcp.json'
const OWN = `{
\t// Work
\t"mcpServers": {
\t\t"db": { "command": "db-server" } // Ours
\t}
}
`

/** A user with an empty home folder, and no client on the PATH. */
function newUser() {
  const home = new Home()
  const user = join(home.folder, 'Zoë Brand')
  home.env = { PATH: '/usr/bin:/bin', HOME: user, TABREINS_HOME: home.path }
  onTestFinished(() => home.remove())
  const profile = ['--user-data-dir', join(home.folder, 'profile')]
  return {
    home,
    profile,
    setup: (...flags) => home.run('setup', ...profile, ...flags),
    has: (path) => existsSync(join(user, path)),
    read: (path) => readFile(join(user, path), 'utf8'),
    write: async (path, text) => {
      await mkdir(dirname(join(user, path)), { recursive: true })
      await writeFile(join(user, path), text)
    },
    findings: async () =>
      JSON.parse((await home.run('doctor', '--json')).stdout).checks.filter(({ link }) => link === 'client'),
  }
}

test("--client adds the server and the skill beside what is in a client's file, and uninstall takes them away", async () => {
  const { home, setup, read, write, has } = newUser()
  await write(CURSOR, OWN)
  expect(await setup('--client', 'cursor', 'opencode')).toMatchObject({ code: 0 })
  const [added, command] = [await read(CURSOR), join(home.path, 'host/tabreins')]
  expect(added).toMatch(/\t\/\/ Work\n.*"db-server"\s*} \/\/ Ours\n/s)
  expect(parse(added).mcpServers).toEqual({ db: { command: 'db-server' }, tabreins: { command, args: ['mcp'] } })
  expect(parse(await read('.config/opencode/opencode.json')).mcp.tabreins.command).toEqual([command, 'mcp'])
  expect(await read('.cursor/skills/tabreins/SKILL.md')).toMatch(/^---\nname: tabreins\n/)
  await setup('--client', 'cursor')
  expect(await read(CURSOR)).toBe(added)

  expect((await home.run('uninstall')).stdout).toContain('The MCP server of Cursor')
  expect(await read(CURSOR)).toContain('\t// Work\n')
  expect(parse(await read(CURSOR))).toEqual(parse(OWN))
  expect(await read('.config/opencode/opencode.json')).not.toContain('tabreins')
  expect(has('.cursor/skills/tabreins')).toBe(false)
})

test('a damaged file, a missing program and a skill of the user are left as they are', async () => {
  const { setup, read, write } = newUser()
  await write(CURSOR, '{\n"mcpServers": {')
  await write('.config/opencode/skills/tabreins/SKILL.md', 'My own')
  const { code, stdout, stderr } = await setup('--client', 'cursor', 'codex', 'opencode')
  expect([code, await read(CURSOR)]).toEqual([1, '{\n"mcpServers": {'])
  expect(stderr).toMatch(/Codex \(codex is not on the PATH\), Cursor \(.*mcp.json, line 2/)
  expect(stdout).toContain('opencode has the MCP server.')
  expect(await read('.config/opencode/skills/tabreins/SKILL.md')).toBe('My own')
})

test("a user's own entry stays, and one whose program has gone keeps its flags and variables", async () => {
  const { home, setup, read, write } = newUser()
  const own = { command: '/bin/sh', args: ['mcp', '--isolated'], env: { A: 'b' }, timeout: 5 }
  const fileWith = (tabreins) => JSON.stringify({ history: 'x'.repeat(2_000_000), mcpServers: { tabreins } })
  await write(CURSOR, fileWith(own))
  expect((await setup('--client', 'cursor')).stdout).toContain('Cursor keeps the entry that it has')
  expect(parse(await read(CURSOR)).mcpServers.tabreins).toEqual(own)

  await write(CURSOR, fileWith({ ...own, command: '/gone/tabreins' }))
  await setup()
  expect(parse(await read(CURSOR)).mcpServers.tabreins).toEqual({ ...own, command: join(home.path, 'host/tabreins') })

  await write(CURSOR, OWN)
  await setup()
  expect(await read(CURSOR)).toBe(OWN)
})

test('doctor checks each registration', async () => {
  const { setup, write, findings } = newUser()
  await setup('--client', 'cursor')
  expect(await findings()).toMatchObject([{ status: 'ok' }])
  await write(CURSOR, '{ "mcpServers": { "tabreins": { "command": "/gone/tabreins" } } }')
  expect(await findings()).toMatchObject([{ status: 'broken', detail: expect.stringContaining('is not there') }])
  await write(CURSOR, OWN)
  expect(await findings()).toMatchObject([{ status: 'broken', fix: 'Run `tabreins setup --client cursor`.' }])
})

test('a further extension ID stays allowed after the next setup', async () => {
  const { setup, profile } = newUser()
  const id = 'abcdefghijklmnop'.repeat(2)
  expect((await setup('--extension-id', 'nonsense')).code).toBe(2)
  await setup('--extension-id', id)
  await setup()
  const { allowed_origins } = parse(
    await readFile(join(profile[1], 'NativeMessagingHosts/dev.tabreins.host.json'), 'utf8'),
  )
  expect(allowed_origins).toEqual([expect.any(String), `chrome-extension://${id}/`])
})

test('in WSL, setup and doctor say how to reach the browser on Windows', async () => {
  const { home } = newUser()
  home.env.WSL_DISTRO_NAME = 'Ubuntu'
  for (const command of ['setup', 'doctor'])
    expect((await home.run(command)).stdout.includes('TABREINS_VIA=')).toBe(process.platform === 'linux')
})

test('at a terminal, setup offers the installed clients, waits, and says Connected', async () => {
  const { home, profile, write, read, has } = newUser()
  const desktop = `${process.platform === 'darwin' ? 'Library/Application Support' : '.config'}/Claude`
  await write(CURSOR, OWN)
  await write(`${desktop}/other`, '')
  const words = [process.execPath, home.cli, 'setup', ...profile]
  const inTerminal =
    process.platform === 'darwin' ? ['-q', '/dev/null', ...words] : ['-qec', words.join(' '), '/dev/null']
  const terminal = spawn('script', inTerminal, { env: home.env })
  const exited = once(terminal, 'close')
  onTestFinished(() => void terminal.kill())
  let shown = ''
  terminal.stdout.on('data', (text) => {
    shown += text
  })
  const shows = (text) => until(text, () => shown.includes(text))
  await shows('Add the MCP server and the skill to Cursor? [Y/n]')
  terminal.stdin.write('\r')
  await shows('Add the MCP server to Claude Desktop? [Y/n]')
  terminal.stdin.write('n\r')
  await shows('Waiting for the extension')
  expect([await read(CURSOR), has(`${desktop}/claude_desktop_config.json`)]).toEqual([
    expect.stringContaining('tabreins'),
    false,
  ])
  expect(shown).not.toContain('Connected')

  const chromium = new Chromium(home, {})
  await chromium.install()
  await chromium.start()
  onTestFinished(() => chromium.quit())
  expect((await exited)[0]).toBe(0)
  expect(shown).toContain('Connected as')
})
