import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest()

/** It reloads itself a little later each time, so that it leaves at every stage of an action. */
const RESTLESS = `<input oninput="note()" onkeydown="event.key === 'Escape' && note()"> <button onclick="note()">Go</button>
  <select onchange="note()"><option>A<option>B</select>
  <script>
    // Leaving can cut a request short, but not this.
    const note = () => { sessionStorage.inputs = (sessionStorage.inputs ?? '') + ' ' + Date.now() }
    sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1
    setTimeout(() => location.reload(), 20 + 3 * sessionStorage.loads)
  </script>`
const REPORT = `<script>saw(sessionStorage.inputs.trim().split(' ').map(Number))</script>`

test.for([
  ['fill', { selector: 'input', value: 'Ada' }],
  ['select', { selector: 'select', value: 'B' }],
  ['click', { selector: 'button' }],
  ['press_key', { selector: 'input', key: 'Escape' }],
])(
  'on a page that keeps navigating, %s is ok only if it arrived, and never arrives twice',
  async ([tool, args], { open, site }) => {
    const tab = await open(RESTLESS)
    expect(tab.opened).toMatchObject({ settled: false, pending: 'it keeps reloading' })
    const calls = []

    while (calls.filter(({ ok }) => ok).length < 12) {
      const from = Date.now()
      calls.push({ ...(await tab.call(tool, args)), from })
    }
    site.page(REPORT, { path: new URL(tab.url).pathname })
    const inputs = await until('the report', async () => (await site.seen())[0])

    for (const [index, { from, ...result }] of calls.entries()) {
      const arrived = inputs.filter((at) => at > from && at <= (calls[index + 1]?.from ?? Infinity)).length
      const possible = result.ok ? [1] : result.dispatched ? [0, 1] : [0]
      expect(possible, JSON.stringify(result)).toContain(arrived)
      if (!result.ok) expect(result.error.code, result.error.message).toMatch(/^(TARGET_CHANGED|STALE_FRAME)$/)
    }
  },
)

test('a page that reloads faster than it can be read opens, and nothing is said to be missing', async ({
  agent,
  site,
}) => {
  const url = site.page(`${'<button>Go</button>'.repeat(2000)}<script>onload = () => location.reload()</script>`)
  let tabId: string

  // Now and then a read does win the race.
  for (const observe of [undefined, 'html']) {
    const result = await agent.ok('open', { url, tabId, observe })
    tabId = result.tabId
    if (result.observed) expect(result.observed.matched).toBe(true)
    else if (!result.page && !result.changes)
      expect([result.settled, result.notes.at(-1)]).toEqual([false, expect.stringContaining('replaced each time')])
  }
})

test.for([
  ['fill', 'oninput', { selector: 'input', value: 'Ada' }],
  ['select', 'onchange', { selector: 'select', value: 'B' }],
  ['click', 'onpointerdown', { selector: 'input' }],
  ['press_key', 'onkeydown', { selector: 'input', key: 'Enter' }],
])('a %s that the page leaves for is ok, also after going back', async ([tool, handler, args], { open, site }) => {
  const next = site.page('Arrived', { host: 'other.localhost' })
  const tab = await open(`<div ${handler}="location = '${next}'"><input> <select><option>A<option>B</select></div>`)

  expect((await tab.ok(tool, args)).page.text).toBe('Arrived')
  await tab.ok('go', { to: 'back' })
  expect((await tab.ok(tool, { ...args, ...(tool === 'fill' && { value: 'Bo' }) })).page.text).toBe('Arrived')
})

test('a click is not ok if a page that was leaving got its press but no more', async ({ open, site }) => {
  const next = site.gate('/next', 'Next')
  const tab = await open(
    `<button onpointerover="location = '${next.url}'" onpointerdown="saw('press')" onclick="saw('click')">Go</button>`,
  )

  const clicking = tab.call('click', { selector: 'button', holdMs: 5_000 })
  await site.untilSeen('press')
  next.release()

  expect((await clicking).error?.code).toBe('TARGET_CHANGED')
  expect(await site.seen()).toEqual(['press'])
})
