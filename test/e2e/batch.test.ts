import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const FORM = `<form onsubmit="saw([who.value, size.value]); done.textContent = 'Thanks'; return false">
  <input id="who" oninput="window.edited ??= saw('edited') ?? true"><select id="size"><option>s</option><option>m</option></select><button>Send</button></form><p id="done"></p>`
const FILL = { tool: 'fill', selector: '#who', value: 'Ada' }

test('a batch runs every kind of step in order, and reports each', async ({ open, site }) => {
  const tab = await open(FORM)
  const steps = [
    FILL,
    { tool: 'type', text: ' Lx' },
    { tool: 'press_key', key: 'Backspace' },
    { tool: 'select', selector: '#size', value: 'm' },
    { tool: 'scroll', selector: 'button' },
    { tool: 'hover', selector: 'button' },
    { tool: 'click', selector: 'button' },
    { tool: 'wait_for', text: 'Thanks' },
    { tool: 'observe', selector: '#done' },
  ]
  const result = await tab.ok('batch', { steps })
  expect(result).toMatchObject({ completed: 9, requested: 9, changes: expect.stringContaining('Thanks') })
  expect(result.steps).toMatchObject([
    { matches: true },
    ...Array(7).fill({ ok: true }),
    { observed: { text: 'Thanks' } },
  ])
  expect(await site.seen()).toEqual(['edited', ['Ada L', 'm']])
})

test.for([
  [{ tool: 'click' }, 'INVALID_ARGUMENT'],
  [{ tool: 'open', url: 'localhost' }, 'INVALID_ARGUMENT'],
  [{ tool: 'press_key', key: 'Entr' }, 'UNKNOWN_KEY'],
  [{ tool: 'press_key', key: 'v', with: ['Entr'] }, 'UNKNOWN_KEY'],
])('no step runs when a later one is %j', async ([step, code], { open, site }) => {
  const tab = await open(FORM)
  expect((await tab.call('batch', { steps: [FILL, step] })).error.code).toBe(code)
  expect(await site.seen()).toEqual([])
})

test('a batch stops at the first failure, and counts the good steps', async ({ open, site }) => {
  const tab = await open(FORM)
  const steps = [FILL, { tool: 'select', selector: '#size', value: 'xl' }, { tool: 'click', selector: 'button' }]
  expect(await tab.call('batch', { steps })).toMatchObject({
    error: { code: 'NO_SUCH_OPTION' },
    completed: 1,
    requested: 3,
    dispatched: true,
    steps: [{ ok: true }, { ok: false }],
  })
  expect(await site.seen()).toEqual(['edited'])
})

test("a step sees the page's answer to the one before", async ({ open, site }) => {
  site.route('/cities', (_request, response) =>
    setTimeout(() => response.end('<option>Lyon</option><option>Nice</option>'), 300),
  )
  const tab =
    await open(`<select id="country" onchange="fetch('/cities').then((reply) => reply.text()).then((html) => city.innerHTML = html)">
    <option></option><option>France</option></select><select id="city" onchange="saw(this.value)"></select>`)
  const choose = (selector, value) => ({ tool: 'select', selector, value })
  await tab.ok('batch', { steps: [choose('#country', 'France'), choose('#city', 'Nice')] })
  expect(await site.seen()).toEqual(['Nice'])
})

test('a batch goes on in the page that a step leads to', async ({ open, site }) => {
  const tab = await open(`<a href="${site.page(FORM)}">Order</a>`)
  const result = await tab.ok('batch', { steps: [{ tool: 'click', selector: 'a' }, FILL] })
  expect(result.page.controls[0].value).toBe('Ada')
  expect(await site.seen()).toEqual(['edited'])
})

test.for([
  ['in the next frame', 'who.oninput = () => requestAnimationFrame(revert)'],
  ['from a timer', 'who.oninput = () => setTimeout(revert, 30)'],
  ['from a timer without a delay', 'who.oninput = () => setTimeout(revert)'],
  ['from a message', 'onmessage = revert; who.oninput = () => postMessage(0)'],
  ['from a loop that was running', '(function loop() { revert(); requestAnimationFrame(loop) })()'],
  ['once a change is laid out', "new ResizeObserver(revert).observe(done); who.oninput = () => done.append('No')"],
])('a fill that is not the last step is still found reverted %s', async ([, script], { open }) => {
  const tab = await open(`<input id="first"><input id="who"><input id="last"><p id="done"></p>
    <script>const revert = () => { who.value = '' }; ${script}</script>`)
  const steps = [{ ...FILL, selector: '#first' }, FILL, { ...FILL, selector: '#last' }]
  expect(await tab.call('batch', { steps })).toMatchObject({ error: { code: 'VALUE_REJECTED' }, completed: 1 })
})

test('a batch stops where typing lost content, and a single call says so', async ({ open, site }) => {
  const tab = await open(`<input maxlength="8" value="AB"><button onclick="saw('sent')">Send</button>`)
  const steps = (text) => [
    { tool: 'type', selector: 'input', text },
    { tool: 'click', selector: 'button' },
  ]

  await tab.ok('batch', { steps: steps('123') })
  expect(await tab.call('batch', { steps: steps('456789') })).toMatchObject({
    error: { code: 'VALUE_REJECTED' },
    completed: 0,
  })

  expect((await tab.ok('type', { text: '0' })).notes).toEqual([expect.stringContaining('only a part')])
  expect(await site.seen()).toEqual(['sent'])
})
