import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const RECYCLING_APP = `<body style="margin: 0; height: 100vh; overflow: hidden; display: flex">
  <nav style="width: 120px; overflow: auto" onscroll="saw('nav')"><div style="height: 5000px">Menu</div></nav>
  <main style="flex: 1; overflow: auto"><div style="height: 8000px; position: relative"></div></main>
  <script>
    const list = document.querySelector('main')
    const rows = Array.from({ length: 40 }, () => list.firstChild.appendChild(document.createElement('div')))
    function draw() {
      const first = Math.min(160, Math.floor(list.scrollTop / 40))
      rows.forEach((row, index) => Object.assign(row, { textContent: 'Order ' + (first + index + 1), style: 'position: absolute; top: ' + (first + index) * 40 + 'px' }))
    }
    list.onscroll = () => { draw(); saw(list.scrollTop) }
    draw()
  </script>`

test('a delta moves the page at once, and reports the distance and the end', async ({ open, site }) => {
  const tab =
    await open(`<style>html { scroll-behavior: smooth }</style><div style="height: 5000px; width: 5000px"></div>
    <script>onscroll = () => saw([scrollX, scrollY])</script>`)
  expect((await tab.ok('scroll', { deltaY: 700, deltaX: 30 })).scrolled).toEqual({ x: 30, y: 700, atEnd: false })
  expect((await tab.ok('scroll', { deltaY: -2000 })).scrolled).toEqual({ x: 0, y: -700, atEnd: true })
  expect(await site.seen()).toEqual([
    [30, 700],
    [30, 0],
  ])
})

test('a selector alone is brought into view, through nested scrollers', async ({ open, site }) => {
  const tab =
    await open(`<div style="margin-top: 3000px; height: 200px; overflow: auto"><p style="margin-top: 2000px">Here</p></div>
    <script>new IntersectionObserver(([entry]) => entry.isIntersecting && saw('in view')).observe(document.querySelector('p'))</script>`)
  expect((await tab.ok('scroll', { selector: 'p' })).scrolled.y).toBeGreaterThan(3000)
  await site.untilSeen('in view')
})

test("a selector with a delta moves that element's scroller and not the page", async ({ open, site }) => {
  const tab =
    await open(`<div style="height: 200px; overflow: auto" onscroll="saw([this.scrollTop, scrollY])"><p style="height: 900px">Log</p></div>
    <div style="height: 5000px"></div>`)
  await tab.ok('scroll', { selector: 'p', deltaY: 150 })
  expect(await site.seen()).toEqual([[150, 0]])
})

test('in an app of fixed height the list scrolls, new rows appear, and the end is reported', async ({ open, site }) => {
  const tab = await open(RECYCLING_APP)
  const result = await tab.ok('scroll', { deltaY: 4000 })
  expect(result).toMatchObject({ scrolled: { y: 4000, atEnd: false }, changes: expect.stringContaining('Order 101') })
  expect(await site.seen()).toEqual([4000])
  expect(await tab.ok('scroll', { deltaY: 9000 })).toMatchObject({
    scrolled: { atEnd: true },
    changes: expect.stringContaining('Order 200'),
  })
})

test('a page with nothing to scroll reports no distance', async ({ open }) => {
  const tab = await open('<p>Short</p>')
  expect((await tab.ok('scroll', { deltaY: 500 })).scrolled).toEqual({ x: 0, y: 0, atEnd: true })
})

test('a feed that grows when its end is reached is not at its end', async ({ open }) => {
  const tab = await open(
    `<div id="feed" style="height: 2000px"></div><script>onscroll = () => feed.style.height = '6000px'</script>`,
  )
  expect((await tab.ok('scroll', { deltaY: 3000 })).scrolled.atEnd).toBe(false)
})

test("a list that reads the wheel's older field is turned the right way", async ({ open, site }) => {
  const tab = await open(`<p onwheel="saw([event.deltaY, event.wheelDeltaY]); return false">Rows</p>`)
  await tab.ok('scroll', { selector: 'p', deltaY: 100 })
  expect(await site.seen()).toEqual([[100, -120]])
})
