import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const TRACKED = `<style>div { position: absolute; width: 100px; height: 40px }</style>
  <div id="from" style="left: 0; top: 0">From</div><div id="to" style="left: 300px; top: 200px">To</div>
  <script>
    let moves = 0
    onmousedown = (event) => { moves = 0; saw([event.x, event.y]) }
    onmousemove = (event) => { moves += event.buttons }
    onmouseup = (event) => saw([event.x, event.y, moves > 3])
  </script>`

test.for([
  [{ to: '#to' }, [350, 220]],
  [{ to: '#to', deltaX: 10, deltaY: -15 }, [360, 205]],
  [{ deltaX: 200 }, [250, 20]],
])('a drag with %j moves in steps from the centre', async ([args, end], { open, site }) => {
  const tab = await open(TRACKED)
  await tab.ok('drag', { selector: '#from', ...args })
  expect(await site.seen()).toEqual([
    [50, 20],
    [...end, true],
  ])
})

test.for([false, true])('a SortableJS list is reordered (forceFallback: %s)', async (forceFallback, { open, site }) => {
  const app = await site.script(`
    import Sortable from 'sortablejs'
    const list = document.querySelector('ul')
    Sortable.create(list, { animation: 150, forceFallback: ${forceFallback}, onEnd: () => saw([...list.children].map((item) => item.id).join('')) })`)
  const tab = await open(
    `<ul>${[...'abcd'].map((id) => `<li id="${id}" style="height: 40px">Task ${id}</li>`).join('')}</ul><script src="${app}"></script>`,
  )
  await tab.ok('drag', { selector: '#a', to: '#c' })
  await tab.ok('drag', { selector: '#d', to: '#b' })
  expect(await site.seen()).toEqual(['bcad', 'dbca'])
})

const CARD = `<p draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card 7')" ondragend="saw('end')">Card</p>`

test.for([0, 3000])(
  'native drag and drop carries its data to a zone %i px further down',
  async (gap, { open, site }) => {
    const tab = await open(`${CARD}<div style="margin-top: ${gap}px; height: 99px" ondragover="return false"
    ondrop="saw(event.dataTransfer.getData('text/plain')); return false">Done</div>`)
    await tab.ok('drag', { selector: 'p', to: 'div' })
    expect(await site.seen()).toEqual(['card 7', 'end'])
  },
)

test("a range input's handle is moved", async ({ open, site }) => {
  const tab = await open('<input type="range" style="width: 200px" onchange="saw(this.value)">')
  await tab.ok('drag', { selector: 'input', deltaX: 150 })
  expect(await site.seen()).toEqual(['100'])
})

test('a drag to something missing or from something covered presses nothing', async ({ open, site }) => {
  const tab = await open(`${TRACKED}<div style="left: 290px; top: 190px; width: 200px; height: 99px">Banner</div>`)
  expect((await tab.call('drag', { selector: '#from', to: '#gone' })).error.code).toBe('NOT_FOUND')
  expect((await tab.call('drag', { selector: '#to', to: '#from' })).error.code).toBe('COVERED')
  expect(await site.seen()).toEqual([])
})

test('what is swapped in as the pointer arrives is not dragged', async ({ open, site }) => {
  const tab = await open(
    `<div onmousedown="saw('down')"><p onmouseover="this.outerHTML = '<h2>Other</h2>'">Card</p></div>`,
  )
  expect((await tab.call('drag', { selector: 'p', deltaY: 80 })).error.code).toBe('TARGET_CHANGED')
  expect(await site.seen()).toEqual([])
})

test('a drag ends on its goal though the page scrolls on the way', async ({ open, site }) => {
  const tab = await open(`<p id="card">Card</p><p id="goal" style="margin: 300px 0 3000px">Goal</p><script>
    onmousemove = (event) => event.buttons && event.clientY > 200 && scrollTo(0, 60)
    onmouseup = (event) => saw(event.target.id)</script>`)
  await tab.ok('drag', { selector: '#card', to: '#goal' })
  expect(await site.seen()).toEqual(['goal'])
})
