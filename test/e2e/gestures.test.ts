import { browserTest, expect } from '../support/index.ts'
import { shoot } from '../support/picture.ts'

const test = browserTest()

test('a click and a drag hold the button for as long as they are asked to', async ({ open, site }) => {
  const tab = await open(`<button>Hold</button><p>Card</p><script>
    let down
    onpointerdown = (event) => { down = event.timeStamp }
    onpointermove = onclick = (event) => {
      if (down && (event.buttons || event.type === 'click')) saw([event.type, event.timeStamp - down >= 300])
      if (event.buttons || event.type === 'click') down = undefined
    }</script>`)
  await tab.ok('click', { selector: 'button', holdMs: 320 })
  await tab.ok('drag', { selector: 'p', deltaY: 80, holdMs: 320 })
  expect(await site.seen()).toEqual([
    ['click', true],
    ['pointermove', true],
  ])
})

test('keys given as "with" are down first and come up last', async ({ open, site }) => {
  const tab = await open(
    `<script>onkeydown = onkeyup = (event) => saw(event.type + ' ' + event.key + (event.shiftKey ? '!' : ''))</script>`,
  )
  await tab.ok('press_key', { key: 'ArrowUp', with: ['ArrowLeft', 'w'] })
  await tab.ok('press_key', { key: 'Tab', with: 'Shift' })
  expect(await site.seen()).toEqual([
    ...['keydown ArrowLeft', 'keydown w', 'keydown ArrowUp', 'keyup ArrowUp', 'keyup w', 'keyup ArrowLeft'],
    ...['keydown Shift!', 'keydown Tab!', 'keyup Tab!', 'keyup Shift'],
  ])
})

test('a drag by pixels passes each point of its path with the button down', async ({ open, site }) => {
  const tab = await open(`Canvas<script>
    const passed = []
    onpointermove = (event) => event.buttons && passed.push(event.x + ',' + event.y)
    onpointerup = () => saw(passed.filter((point) => ['200,50', '200,150', '50,150'].includes(point)))</script>`)
  const { token } = await shoot(tab)
  await tab.ok('point', { token, action: 'drag', x: 50, y: 50, path: [200, 50, 200, 150], toX: 50, toY: 150 })
  expect([...new Set((await site.seen())[0])]).toEqual(['200,50', '200,150', '50,150'])
})

test('a default drag reorders a grid that wants the middle crossed, in each direction', async ({ open, site }) => {
  const tab = await open(`<style>b { display: inline-block; width: 80px; height: 80px; user-select: none }</style>
    <div><b id="a">a</b><b id="b">b</b><b id="c">c</b></div><script>
    let held
    onpointerdown = (event) => { held = event.target }
    onpointermove = ({ buttons, target, x }) => {
      if (!buttons || target.localName !== 'b' || target === held) return
      const { left, width } = target.getBoundingClientRect()
      const isAhead = held.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING
      if (isAhead && x > left + width / 2) target.after(held)
      if (!isAhead && x < left + width / 2) target.before(held)
    }
    onpointerup = () => saw(document.querySelector('div').textContent)</script>`)
  await tab.ok('drag', { selector: '#a', to: '#c' })
  await tab.ok('drag', { selector: '#a', to: '#b' })
  expect(await site.seen()).toEqual(['bca', 'abc'])
})

test('a list that moves its rows on the wheel is scrolled, and its end is not claimed', async ({ open }) => {
  const tab = await open(`<div id="list" style="height: 200px; overflow: hidden">Row 0</div><p>Foot</p>
    <script>let offset = 0; list.onwheel = (event) => { list.textContent = 'Row ' + (offset += event.deltaY) / 20 }</script>`)
  const result = await tab.ok('scroll', { selector: '#list', deltaY: 200 })
  expect(result.changes).toContain('Row 10')
  expect(result.scrolled).toBeUndefined()
  expect((await tab.ok('scroll', { selector: 'p', deltaY: 200 })).scrolled).toEqual({ x: 0, y: 0, atEnd: true })
})
