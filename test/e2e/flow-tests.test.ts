import { spawn } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { inject } from 'vitest'
import { JOBS } from '../../bench/flows/desk.ts'
import { runPlaywrightTests } from '../../bench/flows/playwright-test.ts'
import { ORDER_FORM, orderSteps, startDesk, writeFlow } from '../support/flows.ts'
import { browserTest, expect } from '../support/index.ts'
import { sendJson } from '../support/preview.ts'

const test = browserTest()

test('tabreins test runs every flow apart, and writes JUnit and a report that stands alone', async ({
  home,
  site,
  newSite,
}) => {
  const broken = await newSite()
  site.route('/orders', sendJson(200, {}))
  broken.route('/orders', sendJson(500, {}))
  const inputs = { customer: { default: '<b>Ada</b>' } }
  const fresh = '<script>saw(localStorage.length); localStorage.a = 1</script>'
  for (const name of ['a', 'b'])
    await writeFlow(home, orderSteps(site.page(fresh + ORDER_FORM)), inputs, `${name}.flow.json`)
  await writeFlow(
    home,
    orderSteps(broken.page(`${ORDER_FORM}<script>console.error('<b>No stock</b>')</script>`)),
    inputs,
    'c.flow.json',
  )
  const { code, stdout } = await home.run('test', '--allow', 'localhost', '--junit', 'out/junit.xml', '--report', 'out')
  expect([code, stdout, await site.seen()]).toEqual([1, expect.stringContaining('2 passed, 1 failed'), [0, 0]])
  const read = (name) => readFile(join(home.project, 'out', name), 'utf8')
  expect(await read('junit.xml')).toMatch(/tests="3" failures="1".*<failure[^>]*Step 3/s)
  const report = await read('index.html')
  expect(report.match(/src="data:image\/(png|jpeg)/g)).toHaveLength(9)
  expect(report).toMatch(/answered with 500/)
  expect(await read('c.gif')).toMatch(/^GIF89a/)
  expect(report).not.toMatch(/<b>|src="(?!data:)/)
  const second = await home.run('test', '--shard', '2/3')
  expect([second.code, second.stdout]).toEqual([
    1,
    expect.stringMatching(/^FAILED b\.flow.*Pass --allow localhost.*0 passed, 1 failed/s),
  ])
})

test('an export passes under Playwright Test, and fails there when the app does', async ({ agent, home, site }) => {
  const desk = await startDesk()
  await home.writeConfig({ popups: 'allow' })
  const paths = []
  for (const job of JOBS) paths.push(await desk.record(job, (tool, args) => agent.ok(tool, args)))
  const frame = site.page('<label><input type="checkbox" onchange="saw(checked)"> I agree</label>', { path: '/terms' })
  const second = site.page(`<input aria-label="Note" onkeydown="event.key === 'Enter' && saw(value)">`)
  const tab = await agent.open(
    site.page(
      `<iframe src="${frame}"></iframe><button onclick="saw(confirm('Sure?'))">Drop</button><a href="${second}" target="_blank">Notes</a>`,
    ),
  )
  await tab.ok('fill', { selector: tab.opened.page.controls[0].ref, value: 'true' })
  await tab.ok('click', { selector: 'button', dialog: 'accept' })
  const { tabId } = (await tab.ok('click', { selector: 'a' })).events.find(({ kind }) => kind === 'popup')
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text
  const awkward = "it's `${1}` \\ {{x}}"
  await agent.ok('type', { tabId, selector: 'input', text: awkward })
  await agent.ok('press_key', { tabId, key: 'Enter' })
  await agent.ok('save_flow', { tabId: tab.id, path: 'wide.flow.json' })
  site.route('/orders', sendJson(500, {}))
  const failing = orderSteps(site.page(ORDER_FORM)).map((step) =>
    step.expect ? { ...step, expect: [{ write: 'POST /orders' }] } : step,
  )
  paths.push('wide.flow.json', await writeFlow(home, failing, { customer: {} }))

  const codes = await Promise.all(paths.map(async (path) => (await home.run('export', path)).stdout))
  expect(codes[0]).toContain(".getByRole('button', { name: 'Refund', exact: true }).click()")
  const env = {
    TABREINS_INPUT_CUSTOMER: 'Grace Field',
    TABREINS_INPUT_REASON: 'Came late',
    TABREINS_INPUT_STREET: 'Quay Road',
  }
  const runs = await runPlaywrightTests(codes, { executable: inject('run').browser, parent: home.folder, env })
  expect(runs.map(({ status, error }) => error ?? status)).toEqual([
    'passed',
    'passed',
    'passed',
    expect.stringContaining('500'),
  ])
  expect(desk.writes).toEqual(JOBS.map(({ write }) => write))
  expect((await site.seen()).slice(3)).toEqual([true, true, awkward])
})

test('after Ctrl+C, tabreins test starts no further flow', async ({ home, site }) => {
  const slow = site.gate('/slow')
  for (const name of ['a', 'b']) await writeFlow(home, [{ tool: 'open', url: slow.url }], {}, `${name}.flow.json`)
  const words = [home.cli, 'test', '--workers', '1', '--allow', 'localhost']
  const running = spawn(process.execPath, words, { env: home.env, cwd: home.project })
  await slow.reached()
  running.kill('SIGINT')
  expect(await text(running.stdout)).toContain('0 passed, 1 failed, 1 not run')
})
