import { readFile } from 'node:fs/promises'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

/** Rows 3 and 4, on either side of a page's end, are alike. */
const RECORDS = ['Ada', 'Bo', 'Cy', 'Cy', 'Di', 'Ed', 'Flo', 'Gus'].map((name) => [name, 'open'])
const rowsOf = (records) => records.map(([name, state]) => `<tr><td>${name}<td>${state}`).join('')
const HEAD = '<table><thead><tr><th>Name<th>State<tbody id=rows>'

/** Three pages from the server. `lastControl` stands in for the link on the last one. */
function servePages(site, { lastControl = '', failing = undefined, host = undefined } = {}) {
  return site.route(
    '/list',
    ({ url }, response) => {
      const page = Number(/page=(\d)/.exec(url)?.[1] ?? 1)
      const pager = `<nav>${page > 1 ? `<a href="?page=${page - 1}">Previous</a>` : ''} ${page < 3 ? `<a href="?page=${page + 1}">Next</a>` : lastControl}</nav>`
      response.writeHead(failing?.(page) ? 500 : 200, { 'content-type': 'text/html' })
      response.end(`<!doctype html>${pager}${HEAD}${rowsOf(RECORDS.slice(page * 3 - 3, page * 3))}</table>${pager}`)
    },
    { host },
  )
}

const scripted = (onNext, control = 'Next') => `${HEAD}</table><button id=next>${control}</button><script>
  const all = ${JSON.stringify(RECORDS)}, rowsOf = ${rowsOf}
  let page = 0
  const slice = () => rowsOf(all.slice(page * 3, page * 3 + 3))
  rows.innerHTML = slice()
  next.onclick = async () => { ${onNext} }
</script>`

test.for([
  ['goes', ''],
  ['is disabled', '<button disabled>Next</button>'],
  ['is marked as off', '<li class="disabled"><a href="#">Next</a></li>'],
  ['becomes text', '<span>Next</span>'],
])('a link is followed to the page on which it %s', async ([, lastControl], { agent, site }) => {
  const tab = await agent.open(servePages(site, { lastControl }))
  const { ref } = tab.opened.page.controls.find(({ name }) => name === 'Next')
  expect((await tab.ok('extract', { next: ref })).table).toMatchObject({ rows: RECORDS, complete: true })
  expect(site.requestsTo('/list')).toHaveLength(3)
})

test.for([
  ['replaces the rows', 'page++; rows.innerHTML = slice(); next.disabled = page === 2'],
  [
    'empties the table first',
    `page++; rows.innerHTML = ''; await fetch('/slow'); rows.innerHTML = slice(); next.hidden = page === 2`,
  ],
  [
    'adds rows',
    `page++; await fetch('/slow'); rows.insertAdjacentHTML('beforeend', slice()); if (page === 2) next.remove()`,
  ],
  ['adds none the last time', `page++; rows.insertAdjacentHTML('beforeend', slice()); if (page === 3) next.remove()`],
  ['goes round', 'page = (page + 1) % 3; rows.innerHTML = slice()'],
])('a button that %s gives each row once', async ([, onNext], { open }) => {
  const tab = await open(scripted(onNext))
  expect((await tab.ok('extract', { next: '#next' })).table).toMatchObject({ rows: RECORDS, complete: true })
})

test('a turn that fails is no end, however often it is asked', async ({ open, site }) => {
  site.route('/refused', (_, response) => response.writeHead(429).end())
  const tab = await open(scripted(`await fetch('/refused'); rows.innerHTML = ''; next.remove()`))
  for (const count of [3, 0])
    expect(await tab.ok('extract', { next: '#next' })).toMatchObject({
      table: { count, complete: false },
      partial: expect.stringContaining('429'),
    })
})

test('pages that repeat a few values are not taken for one another', async ({ open }) => {
  const names = [...'xxabc', ...'yyabc', ...'xxacb']
  const tab = await open(`${HEAD}</table><button id=next>Next</button><script>
    const names = ${JSON.stringify(names)}
    next.onclick = () => { rows.innerHTML = (${rowsOf})(names.splice(0, 5).map((name) => [name, 'ok'])); next.disabled = !names.length }
    next.click()</script>`)
  expect((await tab.ok('extract', { next: '#next' })).table).toMatchObject({
    rows: names.map((name) => [name, 'ok']),
    complete: true,
  })
})

test('two tabs each go on in their own file, and a list that was sorted starts again', async ({ open }) => {
  const html = `${HEAD}${rowsOf(RECORDS)}</table><button onclick="rows.append(...[...rows.rows].reverse())">Sort</button>`
  const [one, other] = [await open(html), await open(html)]
  await one.ok('extract', { saveAs: 'one.csv', maxRows: 2 })
  await other.ok('extract', { saveAs: 'other.csv', maxRows: 5 })
  await other.ok('click', { selector: 'button' })
  const namesIn = async (tab, saveAs) =>
    (await readFile((await tab.ok('extract', { saveAs })).table.path, 'utf8')).match(/\w+(?=,open)/g)
  expect(await namesIn(one, 'one.csv')).toEqual(RECORDS.map(([name]) => name))
  expect(await namesIn(other, 'other.csv')).toEqual(RECORDS.map(([name]) => name).reverse())
})

test('without evidence of the end, the result says why it stopped', async ({ agent, open, site }) => {
  const url = servePages(site)
  const first = await agent.open(url)
  const why = async (tab, args) => {
    const { table, partial } = await tab.ok('extract', args)
    return [table.count, table.complete, partial]
  }
  expect(await why(first)).toEqual([3, false, expect.stringMatching(/link .Next. \(e\d+\).*as next/)])
  expect(await why(first, { next: '#wrong' })).toEqual([3, false, expect.stringContaining('Next')])
  const late = await agent.open(`${url}?page=2`)
  expect(await why(late, { next: 'text=Next' })).toEqual([5, false, expect.stringContaining('from its first page')])
  const stuck = await open(scripted('page = 1; rows.innerHTML = slice()'))
  expect(await why(stuck, { next: '#next' })).toEqual([6, false, expect.stringContaining('no further rows')])
  const counted = await open(`${HEAD}${rowsOf(RECORDS)}</table><p>Showing 1 to 8 of 1,200 entries`)
  expect(await why(counted)).toEqual([8, false, expect.stringContaining('1200 rows')])
})

test('a further call goes on in the same file, after maxRows and after a page that failed', async ({ agent, site }) => {
  let isBroken = true
  const tab = await agent.open(servePages(site, { failing: (page) => page === 3 && isBroken }))
  const args = { next: 'text=Next', saveAs: 'all.json' }
  expect((await tab.ok('extract', { ...args, maxRows: 4 })).table).toMatchObject({ count: 4, complete: false })
  expect(await tab.ok('extract', args)).toMatchObject({
    table: { count: 6, complete: false },
    partial: expect.stringContaining('500'),
  })
  isBroken = false
  await tab.ok('reload')
  const { table } = await tab.ok('extract', args)
  expect(table).toMatchObject({ count: 8, complete: true })
  expect(JSON.parse(await readFile(table.path, 'utf8')).map(Object.values)).toEqual(RECORDS)
})

test('pages are followed inside a frame of another site', async ({ open, site }) => {
  const tab = await open(
    `<iframe src="${servePages(site, { host: 'other.localhost' })}" width=600 height=400></iframe>`,
  )
  const { frameId } = (await tab.ok('list_frames')).frames.at(-1)
  expect((await tab.ok('extract', { frameId, next: 'text=Next' })).table).toMatchObject({
    rows: RECORDS,
    complete: true,
  })
})

test('next is refused as any click would be, and the rows so far are kept', async ({ open, site }) => {
  const cover = `saw(page++); rows.innerHTML = slice(); document.body.insertAdjacentHTML('beforeend', '<div style="position: fixed; inset: 0">Sign up</div>')`
  const result = await (await open(scripted(cover))).call('extract', { next: '#next' })
  expect(result).toMatchObject({ error: { code: 'COVERED' }, table: { count: 6, complete: false } })
  expect(await site.seen()).toEqual([0])
})

test('a cancelled call clicks no more, and leaves no file', async ({ home, open, site }) => {
  const gate = site.gate('/page')
  const tab = await open(scripted(`saw(page++); await fetch('/page'); rows.innerHTML = slice()`))
  const stop = new AbortController()
  const call = tab.call('extract', { next: '#next', saveAs: 'all.csv' }, { signal: stop.signal })
  await gate.reached()
  stop.abort()
  await expect(call).rejects.toThrow()
  gate.release()
  await tab.ok('wait_for', { text: 'Di' })
  expect(await site.seen()).toEqual([0])
  await expect(readFile(`${home.project}/all.csv`)).rejects.toThrow('ENOENT')
})

const item = (n) => `<li class=post style="height: 90px"><b class=who>User ${n}</b> <i class=what>Post ${n}</i></li>`
const POSTS = Array.from({ length: 60 }, (_, n) => [`User ${n}`, `Post ${n}`])

test.for([
  ['from its server', `await fetch('/more')`],
  ['after a timer', 'await new Promise((resolve) => setTimeout(resolve, 700))'],
])('a feed that loads %s is read to its end', async ([, wait], { open }) => {
  const tab = await open(`<ul id=feed></ul><p id=end>Loading…</p><footer style="height: 1500px"></footer><script>
    let count = 0, isBusy = false
    const add = () => { for (let n = 0; n < 20; n++) feed.innerHTML += (${item})(count++); end.hidden = count === 60 }
    add()
    new IntersectionObserver(async ([{ isIntersecting }]) => {
      if (!isIntersecting || isBusy) return
      isBusy = true; ${wait}; add(); isBusy = false
    }).observe(end)</script>`)
  expect((await tab.ok('extract')).table).toMatchObject({ rows: POSTS, complete: true })
  expect((await tab.ok('inspect')).page.viewport.scrollY).toBe(0)
})

test('a history that loads upwards is read from its beginning', async ({ open }) => {
  const tab = await open(`<ul id=feed style="height: 400px; overflow: auto"></ul><script>
    let count = 60
    const add = () => { for (let n = 0; n < 20; n++) feed.insertAdjacentHTML('afterbegin', (${item})(--count)) }
    add()
    feed.scrollTop = 1e6
    feed.onscroll = async () => {
      if (feed.scrollTop > 0 || count === 0) return
      await fetch('/earlier')
      add()
      feed.scrollTop = 1800
    }</script>`)
  expect((await tab.ok('extract')).table).toMatchObject({ rows: POSTS, complete: true })
})
