import { browserTest, expect } from '../support/index.ts'
import { namesIn, orderTable, refTo, repeat, tokensIn } from '../support/reading.ts'

const test = browserTest()

test('a table of 20,000 rows gives a bounded view, and query finds its last row', async ({ open, site }) => {
  const tab = await open(orderTable(20_000))
  expect(tab.opened.page.text).toContain('Order 1 |')
  expect(tokensIn(tab.opened.page.text)).toBeLessThanOrEqual(2_500)
  const found = await tab.ok('inspect', { query: 'customer 20000x' })
  expect(tokensIn(found.page.text)).toBeLessThan(40)
  expect((await tab.ok('click', { selector: refTo(found, 'Delete') })).changes).toBe('')
  expect(await site.seen()).toEqual([20_000])
  expect((await tab.ok('inspect')).page.text).toContain('Order 20000 |')
  expect((await tab.call('click', { selector: 'text=Delete' })).error.code).toBe('AMBIGUOUS_SELECTOR')
})

test.for(['p', 'pre'])('a megabyte of text in one <%s> is bounded, and query finds its end', async (tag, { open }) => {
  const tab = await open(
    `<${tag}>${'Lorem ipsum dolor sit amet.\n'.repeat(38_000)}The needle.</${tag}><button>After</button>`,
  )
  expect(tokensIn(tab.opened.page.text)).toBeLessThanOrEqual(2_500)
  const { page } = await tab.ok('inspect', { query: 'needle' })
  expect(page.text).toContain('The needle.')
  expect(tokensIn(page.text)).toBeLessThan(300)
  await tab.ok('wait_for', { text: 'The needle.' })
})

test('a DOM 2,000 deep is read to the bottom', async ({ open, site }) => {
  const tab = await open(`<body><script>let at = document.body
    for (let depth = 0; depth < 2000; depth++) at = at.appendChild(document.createElement('div'))
    at.innerHTML = 'Bottom <button onclick="saw(1)">Deep</button>'</script>`)
  expect(namesIn(await tab.ok('inspect', { selectors: true, query: 'bottom' }))).toEqual(['Deep'])
  expect((await tab.ok('read')).text).toBe('Bottom Deep')
  await tab.ok('click', { selector: 'text=Deep' })
  expect(await site.seen()).toEqual([1])
})

test.for([
  ['one line of links', repeat(5_000, (n) => `<a href="/${n}">${n}</a> `)],
  ['a select with many options', `<select>${repeat(20_000, (n) => `<option>Option ${n}`)}</select>`],
  ['rare characters', repeat(400, (n) => `<p>${repeat(40, (m) => String.fromCodePoint(0x20000 + n * 40 + m))}</p>`)],
  ['Thai and Hindi', '<p>สวัสดีครับ ยินดีต้อนรับ नमस्ते दुनिया</p>'.repeat(900)],
  ['a long title and value', `<title>${'Title '.repeat(9_000)}</title><textarea>${'Value '.repeat(90_000)}</textarea>`],
])('a page of %s stays within bounds', async ([, html], { newAgent, site }) => {
  const agent = await newAgent({ text: true })
  const text = await agent.text('open', { url: site.page(html) })
  expect(text).toMatch(/^tab /)
  expect(tokensIn(text)).toBeLessThanOrEqual(2_500)
})
