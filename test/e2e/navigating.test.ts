import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

/** It reloads itself a little later each time, so that it leaves at every stage of an action. */
const RESTLESS = `<input oninput="saw(1)" onkeydown="event.key === 'Escape' && saw(1)"> <button onclick="saw(1)">Go</button>
  <select onchange="saw(1)"><option>A<option>B</select>
  <script>
    sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1
    setTimeout(() => location.reload(), 20 + Number(sessionStorage.loads))
  </script>`

test.for([
  ['fill', { selector: 'input', value: 'Ada' }],
  ['select', { selector: 'select', value: 'B' }],
  ['click', { selector: 'button' }],
  ['press_key', { selector: 'input', key: 'Escape' }],
])('on a page that keeps navigating, %s is ok only if it arrived', async ([tool, args], { open, site }) => {
  const tab = await open(RESTLESS)
  const inputs = async () => (await site.seen()).length

  for (let done = 0; done < 12; ) {
    const before = await inputs()
    const result = await tab.call(tool, args)
    if (!result.ok) continue
    await expect.poll(inputs).toBeGreaterThan(before)
    done++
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
