import { browserTest, expect } from '../support/index.ts'
import { refTo } from '../support/reading.ts'

const test = browserTest()

const codeOf = async (tab, selector) => (await tab.call('click', { selector })).error?.code

test('a ref is stale when its number changes by itself, but not when it ticks or we changed it', async ({
  open,
  site,
}) => {
  const news = site.gate('/news')
  const tab = await open(`<p><button id="pay" onclick="saw('pay')">Pay $10.00</button></p>
    <div><button id="drop" onclick="saw('drop')">Delete 2 files</button></div>
    <section><button id="resend" onclick="saw('resend')">Resend in 30</button></section>
    <aside><button id="basket" onclick="saw('basket')">Basket: $5.00</button></aside>
    <footer><button onclick="basket.textContent = 'Basket: $25.00'">Add</button></footer>
    <script>onload = () => new EventSource('/news').onerror = (event) => {
      event.target.close()
      pay.textContent = 'Pay $1,000.00'
      drop.firstChild.data = 'Delete 200 files'
      resend.textContent = 'Resend in 29'
      saw('news')
    }</script>`)
  const [pay, drop, resend, basket] = ['Pay $10.00', 'Delete 2 files', 'Resend in 30', 'Basket: $5.00'].map((name) =>
    refTo(tab.opened, name),
  )
  news.release()
  await site.untilSeen('news')

  expect([await codeOf(tab, pay), await codeOf(tab, drop)]).toEqual(['STALE_REF', 'STALE_REF'])
  await tab.ok('click', { selector: resend, observe: resend })
  await tab.ok('click', { selector: 'text=Add', observe: 'text=Add' })
  await tab.ok('click', { selector: basket, observe: basket })
  expect(await site.seen()).toEqual(['news', 'resend', 'basket'])

  // Once the agent has read the new words, the ref stands for them.
  expect((await tab.ok('observe', { selector: pay })).observed).toMatchObject({ matched: true, text: 'Pay $1,000.00' })
  expect(await codeOf(tab, pay)).toBeUndefined()
})

test('observe gives the new text of a ref that the action has relabelled', async ({ open }) => {
  const tab = await open(`<button onclick="textContent = 'Following'">Follow</button>`)
  const ref = refTo(tab.opened, 'Follow')
  expect((await tab.ok('click', { selector: ref, observe: ref })).observed).toMatchObject({
    matched: true,
    text: 'Following',
  })
})

test('a ref is stale once the app has gone to another record, but for what leads there', async ({ open, site }) => {
  const tab = await open(`<nav><button onclick="saw('menu')">Menu</button></nav>
    <main><h1>Invoice 1</h1><button onclick="saw('delete ' + number)">Delete</button>
    <button onclick="history.pushState(null, '', '/invoices/' + ++number); document.querySelector('h1').textContent = 'Invoice ' + number">Next</button>
    <button onclick="history.replaceState(null, '', '?sort=date')">Sort</button></main>
    <script>let number = 1</script>`)
  const [menu, remove, next, sort] = ['Menu', 'Delete', 'Next', 'Sort'].map((name) => refTo(tab.opened, name))

  await tab.ok('click', { selector: sort, observe: 'nav' })
  await tab.ok('click', { selector: remove, observe: 'nav' })
  await tab.ok('click', { selector: next, observe: 'nav' })
  expect(await codeOf(tab, remove)).toBe('STALE_REF')
  const { changes, page } = await tab.ok('click', { selector: next })
  await tab.ok('click', { selector: menu })
  await tab.ok('click', { selector: (changes ?? page.text).match(/(e\d+) button "Delete"/)[1] })

  expect(await site.seen()).toEqual(['delete 1', 'menu', 'delete 3'])
})

test('a row that is itself the control gets a new ref when it is reused for another record', async ({ open }) => {
  const rows = (attributes) =>
    [1, 2, 3, 4].map((n) => `<div ${attributes(n)} onclick="void 0">File ${n}</div>`).join('')
  const tab =
    await open(`<button onclick="for (const row of document.querySelectorAll('[onclick^=void]')) row.append('0')">Next</button>
    <div role="tree">${rows(() => 'role="treeitem"')}</div>
    <div style="position: relative">${rows((n) => `style="position: absolute; top: ${n * 20}px; cursor: pointer"`)}</div>`)

  const { changes } = await tab.ok('click', { selector: 'button' })

  expect(changes.match(/"File 10"/g)).toHaveLength(2)
  for (const index of [0, 1]) expect(await codeOf(tab, refTo(tab.opened, 'File 1', index))).toBe('STALE_REF')
})
