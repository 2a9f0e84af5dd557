import { mkdir, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buildStage } from '../../bench/stage.ts'
import { provideBrowser } from '../../scripts/lib/provision.ts'
import type { RunningApp } from '../apps/app.ts'
import { Agent } from './agent.ts'

/** A new browser with the real extension and host. It resolves loopback names only. */
export type Stage = {
  /** The browser's WebSocket, for a debugger connection that has nothing to do with the extension's. */
  cdpUrl: string
  /** The value of TABREINS_HOME that leads a client to this browser. */
  home: string
  /** The agents' project folder, for uploads and saved screenshots. */
  project: string
  newAgent(): Promise<Agent>
  /** Signs the browser in. It uses a conversation of its own, so that others do not mask the password. */
  signIn(app: RunningApp): Promise<void>
  /** Also closes its agents. */
  close(): Promise<void>
}

/** A running app, a stage that is signed in to it, and the folder for what is found there. */
export type Setting = { name: string; app: RunningApp; stage: Stage; folder: string }

/** `build` is a folder that `npm run build` wrote, as from `provideBuild`. */
export async function startStage(build: string): Promise<Stage> {
  const scratch = await mkdtemp(join(tmpdir(), 'tabreins-field-'))
  const cli = join(build, 'host/cli.js')
  const project = join(scratch, 'project')
  await mkdir(project)
  const setting = { scratch, cli, executable: await provideBrowser() }
  const preferences = { credentials_enable_service: false, download: { default_directory: join(scratch, 'downloads') } }
  const { browser, cdpUrl, folder: home } = await buildStage(setting, true, preferences)
  const agents: Agent[] = []

  async function newAgent(): Promise<Agent> {
    const agent = await Agent.start(cli, home, project)
    agents.push(agent)
    return agent
  }

  async function signIn({ signIn: form }: RunningApp): Promise<void> {
    if (!form) return
    const agent = await newAgent()
    const { tabId } = (await agent.ok('open', { url: form.url })).result
    const fills = Object.entries(form.fields).map(([selector, value]) => ({ tool: 'fill', selector, value }))
    await agent.ok('batch', { tabId, steps: [...fills, { tool: 'click', selector: form.submit }] })
    await agent.ok('wait_for', { tabId, selector: 'input[type=password]', state: 'hidden' })
    await agent.ok('close_tab', { tabId, dialog: 'accept' })
    await agent.close()
  }

  async function close(): Promise<void> {
    await Promise.all(agents.map((agent) => agent.close()))
    await browser.close()
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 })
  }

  return { cdpUrl, home, project, newAgent, signIn, close }
}
