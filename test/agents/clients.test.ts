import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { onTestFinished } from 'vitest'
import { browserTest, expect } from '../support/index.ts'
import { Model } from '../support/model.ts'
import { ADAPTERS, KEY } from './adapters.ts'

const PROMPT = 'Buy it'
const CLIENTS = {
  claude: { label: 'Claude Code', file: '.claude.json', args: ['-p', PROMPT, '--allowedTools', 'mcp__tabreins'] },
  codex: {
    label: 'Codex',
    file: '.codex/config.toml',
    args: ['exec', '--skip-git-repo-check', '-c', 'mcp_servers.tabreins.default_tools_approval_mode="approve"', PROMPT],
  },
  gemini: {
    label: 'Gemini CLI',
    file: '.gemini/settings.json',
    args: ['--yolo', '-p', PROMPT],
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  },
}

const test = browserTest()

test.for(Object.keys(CLIENTS))(
  '%s is registered by setup, and its model gets a view, an outcome and an image',
  async (name, { chromium, home, site }) => {
    const { label, file, args, env: ownEnv } = CLIENTS[name]
    const { dialect, toolNamed, setUp } = ADAPTERS[label]
    const model = Object.assign(await Model.start(dialect), { key: KEY })
    onTestFinished(() => model.close())
    const HOME = join(home.folder, `home of ${name}`)
    const { env, files = {} } = setUp(model)
    for (const [path, text] of Object.entries({ '.profile': '', ...files })) {
      await mkdir(dirname(join(HOME, path)), { recursive: true })
      await writeFile(join(HOME, path), text)
    }
    const agentEnv = { PATH: `${process.env.TABREINS_TEST_AGENTS}:${process.env.PATH}`, HOME, ...env, ...ownEnv }
    home.env = { ...agentEnv, TABREINS_HOME: home.path }
    const setup = await home.run('setup', '--user-data-dir', chromium.profile, '--client', name)
    expect(setup).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`${label} has the MCP server and the skill`),
    })
    expect((await home.run('doctor')).stdout).toMatch(new RegExp(`ok +client +${label} starts`))

    const url = site.page(`<h1>The code word is heron</h1><p role=status id=out></p>
      <button onclick="saw('bought'); out.append('Order placed')">Buy</button>`)
    const requests = []
    const tabId = () => /\bt\d[a-z\d]{3}\b/.exec(requests[1].results[0])[0]
    const steps = [
      () => ['open', { url }],
      () => ['click', { tabId: tabId(), selector: 'text=Buy' }],
      () => ['screenshot', { tabId: tabId() }],
    ]
    model.otherwise = (request) => {
      if (!request.body.tools?.length) return 'Shop'
      const step = steps[requests.push(request) - 1]?.()
      return step ? { calls: [[toolNamed(step[0]), step[1]]] } : 'Bought.'
    }
    const running = promisify(execFile)(name, args, { env: agentEnv, cwd: home.project })
    running.child.stdin.end()
    expect((await running).stdout).toContain('Bought.')
    const { results, body } = requests.at(-1)
    expect(results[0]).toContain('The code word is heron')
    expect(results[1]).toContain('Order placed')
    expect(requests.at(-1).images).toEqual([expect.stringMatching(/^data:image\/\w+;base64,.{500}/)])
    expect(JSON.stringify(body), 'the skill').toMatch(/tabreins\/SKILL\.md|tabreins: Work in the user's/)
    expect(await site.seen()).toEqual(['bought'])

    expect((await home.run('uninstall')).stdout).toContain(`The MCP server of ${label}`)
    expect(await readFile(join(HOME, file), 'utf8')).not.toContain('host/tabreins')
    expect(existsSync(join(HOME, `.${name}/skills/tabreins`))).toBe(false)
  },
)
