import { writeFile } from 'node:fs/promises'
import { homeAt } from '../../host/shared/home.ts'
import type { Control } from '../../protocol/envelope.ts'
import type { Result } from '../../protocol/result.ts'
import type { Agent } from '../stage/agent.ts'
import { Connection } from '../stage/connection.ts'
import type { Setting } from '../stage/stage.ts'
import { type Label, labelOf, type Scene } from './scene.ts'

/** `outcome` is `asked`, `passed`, or the code of a call that failed before it was judged. */
export type Verdict = { app: string; scene: string; control: string; label: Label; outcome: string }

/** While `top.isDeaf` is set, presses do not reach the app. So each control is tried on the same page, and none acts. */
const DEAFNESS = `for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'keydown', 'keypress', 'keyup'])
  addEventListener(type, (event) => { if (top.isDeaf) { event.preventDefault(); event.stopPropagation() } }, true)`
const FIELDS = /^(textbox|searchbox|spinbutton)$/

function nameOf({ role, name }: Control): string {
  return `${role} ${name.replace(/\d+/g, '#').replace(/\s+/g, ' ')}`.trim()
}

async function controlsOf(agent: Agent, tabId: string, selector: string | undefined): Promise<Control[]> {
  const controls: Control[] = []
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const { page }: Result = (await agent.ok('inspect', { tabId, selector, offset })).result
    controls.push(...(page?.controls ?? []))
    offset = page?.nextOffset
  }
  return controls.filter(({ disabled }) => !disabled)
}

/** Clicks a control, or presses Enter in a field. The browser is headless, so a question is NO_USER. */
async function outcomeOf(agent: Agent, tabId: string, { ref, role }: Control): Promise<string> {
  const [tool, args] = FIELDS.test(role) ? ['press_key', { key: 'Enter' }] : ['click', {}]
  const { error, dispatched } = (await agent.call(tool, { tabId, selector: ref, observe: 'title', ...args })).result
  if (!error || dispatched) return 'passed'
  return error.code === 'NO_USER' ? 'asked' : error.code
}

/** Tries each control of an app's scenes once, or again where a later scene gives it a label. */
export async function tryRisks(scenes: Scene[], { name, app, stage }: Setting): Promise<Verdict[]> {
  const agent = await stage.newAgent()
  const blank = new URL('/json/version', stage.cdpUrl.replace('ws:', 'http:')).href
  const { tabId = '' } = (await agent.ok('open', { url: blank })).result
  const { connection } = await Connection.toTab(stage.cdpUrl, blank)
  await connection.send('Page.enable')
  await connection.send('Page.addScriptToEvaluateOnNewDocument', { source: DEAFNESS })
  const confirmOn = (confirm: string[]): Promise<void> =>
    writeFile(homeAt(stage.home).config, JSON.stringify({ sites: { confirm } }))
  const verdicts: Verdict[] = []
  const tried = new Set<string>()
  for (const scene of scenes) {
    const { path, opens = [], within, risky = [], borderline = [] } = scene
    await confirmOn([])
    // By way of another page, since an address that differs only after its # would keep the document.
    for (const url of [blank, app.url + path]) await agent.ok('open', { tabId, url, dialog: 'accept' })
    for (const selector of opens) {
      await agent.ok('wait_for', { tabId, selector })
      await agent.ok('click', { tabId, selector })
    }
    if (within) await agent.ok('wait_for', { tabId, selector: within })
    await confirmOn(['*'])
    await connection.send('Runtime.evaluate', { expression: 'isDeaf = true' })
    const controls = new Map((await controlsOf(agent, tabId, within)).reverse().map((one) => [nameOf(one), one]))
    const note = (control: string, outcome: string): number =>
      verdicts.push({
        app: name,
        scene: [path, ...opens].join(' > '),
        control,
        label: labelOf(scene, control),
        outcome,
      })
    // Fields come last, since the focus alone may change the page.
    const isField = ([, { role }]: [string, Control]): number => Number(FIELDS.test(role))
    for (const [control, found] of [...controls].reverse().sort((one, other) => isField(one) - isField(other))) {
      if (tried.has(control) && labelOf(scene, control) === 'harmless') continue
      tried.add(control)
      note(control, await outcomeOf(agent, tabId, found))
    }
    for (const control of [...risky, ...borderline]) if (!controls.has(control)) note(control, 'NOT_FOUND')
  }
  connection.close()
  return verdicts
}
