import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Evidence } from '../../field/walk/evidence.ts'
import { Observer } from '../../field/walk/observer/observer.ts'
import { bundleScripts } from '../../field/walk/observer/scripts.ts'
import { Tally } from '../../field/walk/tally.ts'
import { Trial } from '../../field/walk/trial.ts'
import { renderResult } from '../../host/shared/render/render.ts'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const PAGE = `
  <button onclick="out.textContent = 'Saved'">Save</button>
  <button onclick="setTimeout(() => (out.textContent = 'Sent'), 1500)">Send</button>
  <button>Idle</button>
  <iframe srcdoc="<a href='#'>Framed</a>"></iframe>
  <div><template shadowrootmode="open"><button>Shadowed</button></template></div>
  <textarea aria-label="Note">A note of some length</textarea>
  <p id="out"></p><p id="ticks"></p>
  <script>setInterval(() => (ticks.textContent = ticks.textContent ? '' : 'tick'), 1300)</script>`

const without = (name) => (result) =>
  result.page
    ? { ...result, page: { ...result.page, controls: result.page.controls.filter((one) => one.name !== name) } }
    : result
const on = (wanted, alter) => (result, tool) => (tool === wanted ? alter(result) : result)
const refusing = (code) => on('click', () => ({ ok: false, error: { code, message: 'No.' } }))
const NO_CHANGE = on('click', () => ({ ok: true, changes: '' }))

/** The control to click, how the true results are falsified, and what the walk must make of that. */
const CASES = [
  ['Save', (result) => result, []],
  ['Idle', NO_CHANGE, []],
  ['Idle', without('Framed'), ['unlisted']],
  ['Idle', without('Shadowed'), ['unlisted']],
  ['Idle', refusing('COVERED'), ['unusable']],
  ['Save', NO_CHANGE, ['unsettled']],
  ['Send', NO_CHANGE, ['unsettled']],
  [
    'Idle',
    on('observe', (result) => ({ ...result, observed: { ...result.observed, value: 'A note' } })),
    ['incomplete'],
  ],
  ['Idle', on('click', (result) => ({ ...result, settled: false })), ['needless']],
  ['Idle', refusing('TIMEOUT'), ['timeout']],
] as const

test('the walk finds each kind of failure in falsified results, and none in true ones', async ({
  agent,
  site,
  chromium,
  home,
}) => {
  const scripts = await bundleScripts()
  const [port, path] = (await readFile(join(chromium.profile, 'DevToolsActivePort'), 'utf8')).split('\n')
  const walks = []
  for (const [index, [name, falsify]] of CASES.entries()) {
    const tab = await agent.open(site.page('Blank'))
    const observer = await Observer.attach(`ws://127.0.0.1:${port}${path}`, tab.url, scripts)
    await tab.ok('open', { url: site.page(PAGE) })
    const call = async (tool, args) => {
      // A loaded machine may leave a true result unsettled, which is not what is tried here.
      const result = falsify({ ...(await agent.call(tool, args)), settled: undefined }, tool)
      return { result, text: renderResult(result, tool), ms: 0 }
    }
    const tally = new Tally()
    const evidence = new Evidence(join(home.project, `${index}`), 1)
    const trial = new Trial({ agent: { call }, tabId: tab.id, observer, tally, evidence, log: () => {} })
    await trial.census()
    const { controls } = (await trial.view()).page
    const pick = (wanted) =>
      trial.pick(
        controls.find((one) => one.name === wanted),
        [],
      )
    await pick('Note')
    const target = await pick(name)
    // The tabs are watched side by side, which takes 3 s in all.
    const acted = trial.act({ tool: 'click', args: { selector: target.control.ref } }, target)
    walks.push(acted.then(() => tally.failures.map(({ kind }) => kind)).finally(() => observer.close()))
  }
  expect(await Promise.all(walks)).toEqual(CASES.map(([, , kinds]) => kinds))
  expect(await readdir(join(home.project, '2'))).toEqual(['1-unlisted.json', '1-unlisted.png', 'calls.jsonl'])
})
