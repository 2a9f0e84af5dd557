import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, inject } from 'vitest'
import { buildAcpAgent } from '../support/build-acp-agent.ts'
import { Agent, browserTest, expect, type Home, until } from '../support/index.ts'
import { Panel } from '../support/panel.ts'

const KEY = 'key-of-the-agent'
const FORM = '<title>Form</title><input type=password oninput="saw(value)"><button onclick="saw(\'click\')">Go</button>'
const AGENT_FOLDER = join(inject('run').scratch, 'acp-agent')

beforeAll(() => buildAcpAgent(AGENT_FOLDER))

/** The scripted agent, in the settings beside some broken ones, and what it has logged. */
class Scripted {
  readonly #home: Home
  readonly #log: string

  constructor(home: Home) {
    this.#home = home
    this.#log = join(home.folder, 'agent.log')
  }

  async install() {
    const args = [join(AGENT_FOLDER, 'agent.mjs')]
    const scripted = { command: process.execPath, args, env: { AGENT_LOG: this.#log, AGENT_KEY: KEY }, vision: false }
    const broken = {
      toolless: { ...scripted, env: { ...scripted.env, AGENT_HAS_NO_MCP: 'yes' } },
      missing: { command: join(this.#home.folder, 'missing') },
      other: { command: 'sh', args: ['-c', 'echo Usage: other FILE; exit 2'] },
      mute: { command: 'sh', args: ['-c', `echo '{"event":"mute","pid":'$$'}' >> "$0"; exec sleep 600`, this.#log] },
    }
    writeFileSync(this.#log, '')
    await this.#home.writeConfig({ agents: { scripted, ...broken } })
  }

  /** Waits for an event of this kind, counted from 1. */
  logged(kind: string, number = 1) {
    return until(`the agent's ${kind} ${number}`, () => {
      const lines = readFileSync(this.#log, 'utf8').split('\n').filter(Boolean)
      return lines.map((line) => JSON.parse(line)).filter(({ event }) => event === kind)[number - 1]
    })
  }
}

function untilGone(...pids: number[]) {
  return until('the processes to end', () => {
    const lines = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' }).split('\n')
    return !lines.some((line) => pids.includes(Number.parseInt(line, 10)) && !line.includes('Z'))
  })
}

async function pick({ page }: Panel, agentId: string) {
  await until(`${agentId} to be offered`, async () =>
    (await page.select('select[aria-label=Agent]', agentId)).includes(agentId),
  )
}

function transcripts(home: Home) {
  const folder = join(home.path, 'transcripts')
  return readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('')
}

const test = browserTest({ fresh: true }).extend<{ scripted: Scripted; form: string; panel: Panel }>({
  scripted: async ({ home }, use) => {
    const scripted = new Scripted(home)
    await scripted.install()
    await use(scripted)
  },
  form: ({ site }, use) => use(site.page(FORM)),
  panel: async ({ scripted: _, user, form }, use) => {
    await user.open(form)
    const panel = new Panel(await user.openPanel())
    await panel.press('New conversation')
    await panel.shows('Say what to do')
    await pick(panel, 'scripted')
    await use(panel)
  },
})

test('"this page" holds through a tab switch, its closing, Retry and a restart', async ({
  panel,
  scripted,
  site,
  user,
  form,
  chromium,
}) => {
  const gate = site.gate('/gate')
  await panel.enter('Message', `Do wait ${gate.url}, click, answer one`)
  await user.open(site.page('<button onclick="saw(\'other\')">Go</button>'))
  gate.release()
  await panel.shows('Finished one.')
  expect(await site.seen()).toEqual(['click'])

  await user.close(form)
  await panel.press('Retry')
  expect((await scripted.logged('prompt', 2)).text).toContain('That tab is gone')
  expect((await scripted.logged('result', 2)).text).toMatch(/TAB_CLOSED|UNKNOWN_TAB/)

  await chromium.restart()
  await untilGone((await scripted.logged('session')).pid)
  const reopened = new Panel(await user.openPanel())
  await reopened.press('History')
  await reopened.page.locator('::-p-text(Do wait)').click()
  await reopened.shows('Finished one.')
  await pick(reopened, 'scripted')
  await reopened.enter('Message', 'Do click, answer two')
  await reopened.shows('Finished two.')
  const { text } = await scripted.logged('prompt', 3)
  expect(text).toContain('Finished one.')
  expect(text.split('\n').at(-1)).toContain('That tab is gone')
  expect(await site.seen()).toEqual(['click'])
})

test('plans and permissions reach the user, and a password reaches the page alone', async ({
  panel,
  scripted,
  site,
  home,
}) => {
  await panel.enter('Message', 'Do junk, think, plan, shell, edit, password, screenshot, preview, answer three')
  await panel.shows('Find the form')
  await panel.shows('rm -r build')
  await panel.press('Do not')
  expect(await scripted.logged('permission')).toMatchObject({ optionId: 'no' })
  await panel.shows('-price = 10\n+price = 0')
  await panel.press('New conversation')
  await panel.shows('is waiting for you')
  await panel.page.locator('::-p-text(Show)').click()
  await panel.press('Go ahead')
  await panel.shows('Use the browser: fill')
  expect(await site.seen()).toEqual([])
  await panel.press('Go ahead')
  await panel.shows('500 tokens in, 20 out')
  expect(await panel.text()).toMatch(/Careful: It asks first.*rm -r build.*\+price = 0.*Finished three/s)

  expect(await site.seen()).toEqual(['hunter2-secret'])
  expect(transcripts(home)).toContain('Pondering.')
  expect(transcripts(home)).not.toMatch(/hunter2|mcp__tabreins/)
  expect((await scripted.logged('result', 2)).text).toContain('NO_VISION')
  expect((await scripted.logged('result', 3)).text).toContain('PATH_REFUSED')
  expect(readdirSync((await scripted.logged('session')).cwd)).toEqual([])
  expect((await scripted.logged('initialize')).clientCapabilities).toMatchObject({
    fs: { readTextFile: false, writeTextFile: false },
    terminal: false,
  })
})

test('the credential works during a turn only, and not after Stop or a crash', async ({
  panel,
  scripted,
  site,
  home,
  form,
}) => {
  const holderOf = (credential: string) =>
    Agent.start({ ...home, env: { ...home.env, TABREINS_CREDENTIAL: credential } }, {})
  await panel.enter('Message', 'Do linger, click')
  await scripted.logged('lingering')
  const { env, args, pid } = await scripted.logged('session')
  const credential = env.TABREINS_CREDENTIAL
  expect(args.join(' ')).not.toContain(credential)
  const [leaver, holder, stranger] = await Promise.all([credential, credential, `${credential}x`].map(holderOf))
  expect(await leaver.tabs()).toMatchObject([{ url: form, thisPage: true }])
  await leaver.close()
  expect(await holder.tabs()).toHaveLength(1)
  expect((await stranger.call('open', { url: site.page('No') })).error.code).toBe('NOT_CONNECTED')

  await panel.press('Stop')
  expect((await scripted.logged('result')).text).toContain('CANCELLED')
  expect(await site.seen()).toEqual([])

  await panel.enter('Message', 'Do crash')
  await panel.shows('exit code 3')
  await panel.shows('Bad key ••••')
  expect((await scripted.logged('prompt', 2)).pid).toBe(pid)
  expect(transcripts(home)).not.toContain(KEY)
  expect((await holder.call('list_tabs', {})).error.code).toBe('NOT_CONNECTED')
  await Promise.all([holder.close(), stranger.close()])

  await panel.enter('Message', 'Do click, expire')
  await panel.shows('needs you to sign in')
  await panel.shows('Run scripted login')
  expect(await site.seen()).toEqual(['click'])
  expect((await scripted.logged('prompt', 3)).text).toContain('Do linger, click')
})

test('an agent that will not start, ignores Stop or loses its host leaves no process', async ({
  panel,
  scripted,
  chromium,
}) => {
  await panel.enter('Message', 'Do answer unaided')
  await panel.shows('500 tokens in')
  expect(await panel.page.evaluate('document.body.innerText')).not.toContain('has not started')
  await pick(panel, 'toolless')
  await panel.enter('Message', 'Do answer blindly')
  await panel.shows('has not started the browser tools')
  await pick(panel, 'missing')
  await panel.enter('Message', 'Do stubborn')
  await panel.shows('was not found')
  await pick(panel, 'other')
  await panel.press('Retry')
  await panel.shows('Usage: other FILE')
  await pick(panel, 'mute')
  await panel.press('Retry')
  const mute = await scripted.logged('mute')
  await panel.press('Stop')
  await untilGone(mute.pid)

  await pick(panel, 'scripted')
  await panel.press('Retry')
  const first = await scripted.logged('stubborn')
  await panel.press('Stop')
  await panel.press('Retry')
  const second = await scripted.logged('stubborn', 2)
  await untilGone(first.pid, first.child)
  await chromium.killHost()
  await untilGone(second.pid, second.child)
})
