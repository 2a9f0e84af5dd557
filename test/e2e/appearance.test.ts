import { browserTest, expect } from '../support/index.ts'
import { namesIn, refTo, withoutRefs } from '../support/reading.ts'

const test = browserTest()

test('raised, lowered and struck text is marked', async ({ open }) => {
  const tab = await open(`<p>$12<sup>99</sup>, 10<sup>6</sup>, H<sub>2</sub>O, 1<sup>st</sup></p><p><s>40</s> 25</p>
    <p><span style="text-decoration:line-through"><span>9</span></span> 7<span style="vertical-align:super">50</span></p>
    <label style="text-decoration:line-through"><input type="checkbox">Buy tea</label>`)
  const lines = ['$12^99, 10^6, H_2O, 1st', '~~40~~ 25', '~~9~~ 7^50']
  expect(withoutRefs(tab.opened.page.text)).toBe([...lines, '[checkbox "Buy tea" struck]'].join('\n'))
  expect((await tab.ok('read')).text).toContain(lines.join('\n\n'))
  expect((await tab.ok('observe', { selector: 'p' })).observed.text).toBe(lines[0])
  expect((await tab.ok('inspect', { query: '40 25' })).page.text).toBe(lines[1])
  await tab.ok('wait_for', { text: '~~40~~ 25', timeoutMs: 0 })
})

test('clipping follows the containing block', async ({ open, site }) => {
  const tab = await open(`<div style="height:0;overflow:hidden">Folded <button>Inside</button>
      <div style="position:fixed;bottom:9px">Saved <button onclick="saw('undo')">Undo</button></div>
      <div style="position:absolute;top:50px">Menu</div></div>
    <div style="height:0;overflow:hidden;position:relative"><div style="position:absolute">Held</div></div>
    <div style="height:0;overflow:hidden;transform:scale(1)"><div style="position:fixed">Held too</div></div>`)
  expect(withoutRefs(tab.opened.page.text)).toBe('Saved [button "Undo"]\nMenu')
  await tab.ok('click', { selector: 'text=Undo' })
  expect((await tab.call('click', { selector: 'text=Inside' })).error.code).toBe('NOT_VISIBLE')
  expect(await site.seen()).toEqual(['undo'])
})

test('a title is shown where it says more than the text does', async ({ open }) => {
  const tab = await open(`<style>.dot { display: inline-block; width: 8px; height: 8px; background: blue }</style>
    <p><span class="dot" title="Not read yet"></span> Invoice</p><p><time title="3 May, 10:04">2 days ago</time></p>
    <p title="Same">Same</p>
    <style>i::before { content: "•"; float: left }</style><p><i title="Flagged"></i>Quote</p><p><a href="/m"><span class="dot" title="Not read yet"></span>Offer</a></p>`)
  const lines = ['(Not read yet) Invoice', '2 days ago (3 May, 10:04)', 'Same', '(Flagged) Quote']
  expect(withoutRefs(tab.opened.page.text)).toBe([...lines, '[link "(Not read yet) Offer"]'].join('\n'))
  expect((await tab.ok('read')).text).toContain(lines.join('\n\n'))
})

test("text that nobody can read is left out, unless it is a control's only label", async ({ open }) => {
  const tab = await open(`<p>Shown<span style="font-size:0"> tiny</span><span style="color:#fff"> white</span></p>
    <p style="background:#123"><span style="color:#123">navy</span><span style="color:#fff">Light</span></p>
    <p style="color:#fff;background:linear-gradient(red, blue)">On a picture</p>
    <p style="font-size:0"><span style="font-size:12px">Sized again</span></p>
    <button>Keep<span style="font-size:0"> and pay</span></button><button style="font-size:0;padding:9px">Close</button>`)
  const text = 'Shown\nLight\nOn a picture\nSized again\n[button "Keep"] [button "Close"]'
  expect(withoutRefs(tab.opened.page.text)).toBe(text)
  expect((await tab.ok('read')).text).not.toMatch(/tiny|white|navy|pay/)
})

test('a swatch is named by its colour, and plain shapes are a picture', async ({ open }) => {
  const tab = await open(`<style>b { display: inline-block; width: 20px; height: 20px; cursor: pointer }</style>
    <p><b style="background:#f00"></b><b style="background:#00f"></b></p><svg><circle cx="50" cy="50" r="40"/></svg>`)
  expect(namesIn(tab.opened)).toEqual(['red #ff0000', 'blue #0000ff'])
  expect(tab.opened.page.text).toContain('(picture: only a screenshot can judge it)')
})

test('actions parked off screen are not listed, and a click says to hover their row', async ({ open, site }) => {
  const row = (name) => `<tr><td>${name}<div class="actions"><a href="#" onclick="saw('${name}')">Trash</a></div>`
  const tab =
    await open(`<style>.actions { position: relative; left: -9999em } tr:hover .actions { position: static }</style>
    <table style="margin-top:50px">${row('First')}${row('Second')}</table>
    <nav style="position:fixed;top:0;left:0;width:200px;transform:translateX(-100%)"><a href="/">Settings</a></nav>`)
  expect(tab.opened.page.text).toBe('First\nSecond')
  expect((await tab.ok('inspect', { query: 'trash' })).page.text).toContain('hover the row')
  const { error } = await tab.call('click', { selector: 'tr + tr a' })
  expect(error).toMatchObject({ code: 'NOT_VISIBLE', message: expect.stringContaining('Hover its row, «Second»') })
  expect((await tab.ok('hover', { selector: 'text=Second' })).changes).toContain('link "Trash"')
  await tab.ok('click', { selector: 'text=Trash' })
  expect(await site.seen()).toEqual(['Second'])
})

test("a rich editor's quotations and lists are shown, and so is a caret inside a quotation", async ({ open }) => {
  const tab = await open(`<div contenteditable aria-label="Reply"><ul><li>One<li>Two</ul>
    <blockquote><p>Can you come?</p></blockquote></div>`)
  expect(tab.opened.page.controls[0].value).toBe('- One\n- Two\n> Can you come?')
  const { changes } = await tab.ok('type', { selector: refTo(tab.opened, 'Reply'), text: 'Yes' })
  expect(changes).toContain('> Can you come?Yes" (the caret is inside a quotation)')
})
