import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { JOBS } from '../../bench/flows/desk.ts'
import { flowText, ORDER_FORM, orderSteps, startDesk, writeFlow } from '../support/flows.ts'
import { browserTest, expect } from '../support/index.ts'
import { sendJson } from '../support/preview.ts'

const test = browserTest()
const path = 'job.flow.json'

test('a saved flow has the steps that worked, in words, with inputs and free checks', async ({ agent, home }) => {
  const desk = await startDesk()
  const tab = await agent.open(`${desk.url}/orders`)
  await tab.ok('inspect')
  expect((await tab.call('click', { selector: 'text=Refund' })).ok).toBe(false)
  await tab.ok('batch', { steps: JOBS[0].steps })
  const saved = await agent.ok('save_flow', { path, inputs: JOBS[0].saved })
  expect(saved.flow).toMatchObject({ steps: 5, inputs: ['customer', 'reason'] })
  const dialog = { section: 'Refund order', inDialog: true }
  expect(JSON.parse(await flowText(home, path))).toEqual({
    version: 1,
    name: 'job',
    inputs: { customer: { default: 'Mary Vale' }, reason: { default: 'Broken lid' } },
    steps: [
      { tool: 'open', url: `${desk.url}/orders`, expect: [{ status: 200 }, { url: '/orders' }] },
      {
        tool: 'click',
        target: {
          role: 'button',
          name: 'Refund',
          row: ['{{customer}}'],
          rowRole: 'row',
          column: 'Customer',
          testId: 'refund',
        },
      },
      { tool: 'fill', target: { role: 'textbox', name: 'Reason', ...dialog }, value: '{{reason}}' },
      { tool: 'select', target: { role: 'combobox', name: 'Method', ...dialog }, value: 'Voucher' },
      {
        tool: 'click',
        target: { role: 'button', name: 'Confirm', ...dialog, testId: 'confirm' },
        expect: [{ write: 'POST /api/refund', status: 200 }, { message: 'Change {{*}} was saved.' }],
      },
    ],
  })
  desk.writes = []
  expect(await agent.ok('run_flow', { path, inputs: JOBS[0].replayed })).toMatchObject({ completed: 5, requested: 5 })
  expect(desk.writes).toEqual([JOBS[0].write])
})

test('an input takes the place of its value in an address, and stays text', async ({ agent, site }) => {
  site.page('<h1>Found</h1>', { path: '/find' })
  await agent.open(site.url('/find?name=Ada+Stone'))
  await agent.ok('save_flow', { path, inputs: ['name=Ada Stone'] })
  await agent.ok('run_flow', { path, inputs: ['name=R&D #1 {{*}}'] })
  expect(new URL(site.requestsTo('/find')[1].path, site.url()).searchParams.get('name')).toBe('R&D #1 {{*}}')
  expect((await agent.call('save_flow', { path, inputs: ['town=Oslo'] })).error.message).toContain('No step used')
  expect((await agent.call('run_flow', { path, inputs: ['town=Oslo'] })).error.message).toContain('inputs are: name')
})

test('a password is never written, and a replay needs it', async ({ agent, open, home, site }) => {
  const tab = await open(
    '<label>Password <input type="password"></label><button onclick="saw(document.querySelector(`input`).value)">Sign in</button>',
  )
  await tab.ok('fill', { selector: 'input', value: 'Kettle-on-77' })
  await tab.ok('click', { selector: 'button' })
  expect((await agent.ok('save_flow', { path })).flow.inputs).toEqual(['password'])
  expect(await flowText(home, path)).not.toContain('Kettle')
  expect(await agent.call('run_flow', { path })).toMatchObject({
    error: { code: 'INVALID_ARGUMENT' },
    dispatched: false,
  })
  await agent.ok('run_flow', { path, inputs: ['password=Other-pot-88'] })
  expect(await site.seen()).toEqual(['Kettle-on-77', 'Other-pot-88'])
  expect(JSON.stringify(await home.history())).not.toContain('Other-pot')
})

test('a replay stops at a step that cannot be replayed, and goes on with from', async ({ agent, open, site }) => {
  const tab = await open(
    '<canvas onclick="saw(`canvas`)" style="position: fixed; inset: 0"></canvas><button style="margin-top: 200px" onclick="saw(`done`)">Done</button>',
  )
  const { token } = (await tab.ok('screenshot')).image
  await tab.ok('point', { token, action: 'click', x: 20, y: 20 })
  await tab.ok('click', { selector: 'button' })
  expect((await agent.ok('save_flow', { path })).notes).toEqual([expect.stringContaining('Step 2 (point)')])
  const stopped = await agent.call('run_flow', { path })
  expect(stopped).toMatchObject({
    error: { code: 'MANUAL_STEP' },
    completed: 1,
    requested: 3,
    page: { text: expect.stringContaining('Done') },
  })
  expect(await agent.ok('run_flow', { path, from: 3 })).toMatchObject({ tabId: stopped.tabId, completed: 3 })
  expect(await site.seen()).toEqual(['canvas', 'done', 'done'])
})

test('a flow crosses frames and tabs, and saves a list and a file without replacing any', async ({
  agent,
  open,
  site,
  home,
}) => {
  await home.writeConfig({ popups: 'allow' })
  site.route('/bill.txt', (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment' }).end('Paid'),
  )
  const list = site.page(
    '<table><tr><th>Tea<th>Boxes<tr><td>Assam<td>3<tr><td>Sencha<td>4</table><a href="/bill.txt">Bill</a>',
  )
  const frame = site.page('<button onclick="saw(`frame`)">Accept</button>', { host: '127.0.0.1', path: '/terms' })
  const tab = await open(
    `<button onclick="saw('top')">Accept</button><iframe src="${frame}"></iframe><a href="${list}" target="_blank">Stock</a>`,
  )
  await tab.ok('click', { selector: tab.opened.page.controls[1].ref })
  const { tabId } = (await tab.ok('click', { selector: 'a' })).events.find(({ kind }) => kind === 'popup')
  const first = await agent.ok('extract', { tabId, saveAs: 'stock.csv' })
  await agent.ok('download', { tabId, selector: 'a' })
  await agent.ok('save_flow', { path })
  const { table, file } = await agent.ok('run_flow', { path })
  expect(await site.seen()).toEqual(['frame', 'frame'])
  expect(table.path).not.toBe(first.table.path)
  expect([await readFile(table.path, 'utf8'), await readFile(file.path, 'utf8')]).toEqual([
    expect.stringContaining('Sencha,4'),
    'Paid',
  ])
})

test('what was waited for and looked at is checked, without its times and numbers', async ({ agent, site, home }) => {
  const serve = (words) => site.page(`<h1>Receipt</h1><p id="state">${words}</p>`, { path: '/receipt' })
  const tab = await agent.open(serve('Ticket T-4471 accepted at 10:42'))
  await tab.ok('wait_for', { text: 'Receipt' })
  await tab.ok('observe', { selector: '#state' })
  await agent.ok('save_flow', { path })
  serve('Ticket T-9 accepted at 9:05')
  await agent.ok('run_flow', { path })
  const { steps } = JSON.parse(await flowText(home, path))
  expect(steps[1].expect).toEqual([{ text: 'Receipt' }])
  serve('Ticket T-9 rejected at 9:05')
  await writeFlow(
    home,
    steps.map((step) => ({ ...step, waitMs: 0 })),
    undefined,
    path,
  )
  expect(await agent.call('run_flow', { path })).toMatchObject({ error: { code: 'UNEXPECTED' }, completed: 2 })
})

test('only the question that the flow knows is accepted', async ({ agent, site }) => {
  const serve = (question) =>
    site.page(`<button onclick="saw(confirm('${question}'))">Delete</button>`, { path: '/ask' })
  const tab = await agent.open(serve('Delete this draft?'))
  await tab.ok('click', { selector: 'button', dialog: 'accept' })
  await agent.ok('save_flow', { path })
  await agent.ok('run_flow', { path })
  serve('Delete your account?')
  expect(await agent.call('run_flow', { path })).toMatchObject({ error: { code: 'UNEXPECTED' }, dispatched: true })
  expect(await site.seen()).toEqual([true, true, false])
})

test('a cancel ends a replay, and no later step runs', async ({ agent, site, home }) => {
  const slow = site.gate('/orders')
  const steps = [...orderSteps(site.page(ORDER_FORM)), { tool: 'open', url: site.page('Next', { path: '/next' }) }]
  const stop = new AbortController()
  const running = agent.call(
    'run_flow',
    { path: await writeFlow(home, steps, { customer: { default: 'Ada' } }) },
    { signal: stop.signal },
  )
  await slow.reached()
  stop.abort()
  await expect(running).rejects.toThrow()
  await expect.poll(async () => (await home.history()).find(({ tool }) => tool === 'click')?.ok).toBe(false)
  slow.release()
  await agent.tabs()
  expect([site.requestsTo('/orders').length, site.requestsTo('/next').length]).toEqual([1, 0])
})

test('the guards hold in a replay', async ({ agent, site, home }) => {
  site.route('/orders', sendJson(200, {}))
  await home.writeConfig({ sites: { deny: ['127.0.0.1'] } })
  const steps = orderSteps(site.page(ORDER_FORM, { host: '127.0.0.1' }))
  const result = await agent.call('run_flow', {
    path: await writeFlow(home, steps, { customer: {} }),
    inputs: ['customer=Ada'],
  })
  expect([result.error.code, site.requests]).toEqual(['BLOCKED_BY_POLICY', []])
})

test('a fault in a later step is found, with its line, before the first runs', async ({ agent, site, home }) => {
  const text = `{ "version": 1, "steps": [\n{ "tool": "open", "url": "${site.page('')}" },\n{ "tool": "click", "selector": "e5" }\n] }`
  await writeFile(join(home.project, path), text)
  expect((await agent.call('run_flow', { path })).error).toEqual({
    code: 'INVALID_FLOW',
    message: expect.stringContaining('line 3'),
  })
  await writeFile(join(home.project, path), text + ' '.repeat(2 ** 20))
  expect((await agent.call('run_flow', { path })).error.code).toBe('TOO_LARGE')
  expect((await agent.call('run_flow', { path: '../a.flow.json' })).error.code).toBe('PATH_REFUSED')
  expect(site.requests).toEqual([])
})

test('a card that lacks the button is not mistaken for its neighbour', async ({ agent, site, home }) => {
  const cards =
    '<div><div><b>Ada</b> refunded</div><div><b>Bo</b> paid <button onclick="saw(1)">Refund</button></div></div>'
  const click = (name) => ({ tool: 'click', target: { role: 'button', name: 'Refund', row: [name] }, waitMs: 0 })
  const steps = [{ tool: 'open', url: site.page(cards) }, click('Bo'), click('Ada')]
  const result = await agent.call('run_flow', { path: await writeFlow(home, steps) })
  expect([result.error.code, result.completed, await site.seen()]).toEqual(['NOT_FOUND', 2, [1]])
})

test("a replay uploads the file that it has saved itself, and not an earlier run's", async ({ agent, site, home }) => {
  let edition = 0
  site.route('/bill.txt', (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment' }).end(`Bill ${++edition}`),
  )
  const url = site.page('<label>File <input type="file" onchange="files[0].text().then(saw)"></label>')
  const upload = (paths) => ({ tool: 'upload', target: { css: 'input' }, paths })
  const download = { tool: 'download', url: site.url('/bill.txt') }
  const steps = [download, upload(['downloads/bill.txt']), { ...download, saveAs: 'own.txt' }, upload(['own.txt'])]
  await writeFlow(home, [{ tool: 'open', url }, ...steps], undefined, path)
  for (const _run of [1, 2]) await agent.ok('run_flow', { path })
  await expect.poll(() => site.seen()).toEqual(['Bill 1', 'Bill 2', 'Bill 3', 'Bill 4'])

  await writeFlow(home, [{ tool: 'open', url }, download, upload(['{{file}}'])], { file: {} }, path)
  await agent.ok('run_flow', { path, inputs: ['file=downloads/bill (2).txt'] })
  await expect.poll(async () => (await site.seen()).slice(4)).toEqual(['Bill 3'])

  site.requests.length = 0
  await writeFlow(home, [{ tool: 'open', url }, upload(['missing.txt'])], undefined, path)
  expect([(await agent.call('run_flow', { path })).error.code, site.requests]).toEqual(['PATH_REFUSED', []])
})
