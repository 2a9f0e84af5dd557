import { browserTest, expect, until } from '../support/index.ts'
import { namesIn, refTo, withoutRefs } from '../support/reading.ts'

const test = browserTest()

test('elements that only a script makes clickable are listed, and work', async ({ open, site }) => {
  const tab =
    await open(`<div id="a" style="cursor:pointer">Pointer</div><p><span id="b">Listener</span> or plain text</p>
    <div onclick="saw('Attribute')">Attribute</div>
    <script>for (const one of [a, b]) one.addEventListener('click', () => saw(one.textContent))</script>`)
  expect(namesIn(tab.opened)).toEqual(['Pointer', 'Listener', 'Attribute'])
  for (const { ref } of tab.opened.page.controls) await tab.ok('click', { selector: ref })
  expect(await site.seen()).toEqual(['Pointer', 'Listener', 'Attribute'])
})

test('items are listed when their listener is on an ancestor', async ({ open, site }) => {
  const tab = await open(`<ul id="fruit"><li>Apple</li><li>Pear</li></ul><ul><li>Just</li><li>text</li></ul>
    <p>Tags: <span class="tag">red</span> and <span>nothing</span></p><script>
    fruit.addEventListener('click', (event) => saw(event.target.textContent))
    document.addEventListener('click', (event) => event.target.closest('.tag') && saw('tag'))</script>`)
  expect(namesIn(tab.opened)).toEqual(['Apple', 'Pear', 'red'])
  await tab.ok('click', { selector: refTo(tab.opened, 'Pear') })
  expect(await site.seen()).toEqual(['Pear'])
})

test('an element with its own listener is listed inside a clickable parent', async ({ open, site }) => {
  const tab =
    await open(`<div id="card" style="cursor:pointer">Invoice <b>due</b> <span id="star" title="Star">☆</span></div>
    <script>card.addEventListener('click', () => saw('card'))
    star.addEventListener('click', (event) => { event.stopPropagation(); saw('star') })</script>`)
  expect(tab.opened.page.controls).toHaveLength(2)
  await tab.ok('click', { selector: refTo(tab.opened, '☆ Star') })
  expect(await site.seen()).toEqual(['star'])
})

test('a listener for the whole page, or a wrapper around a real control, makes nothing clickable', async ({ open }) => {
  const { opened } = await open(`<div id="app" style="min-height:100vh"><h1>Title</h1><p>Words</p>
    <div style="cursor:pointer"><button><span>Save</span></button></div></div>
    <script>for (const one of [document, document.body, app]) one.addEventListener('click', () => {})</script>`)
  expect(opened.page.controls).toMatchObject([{ role: 'button', name: 'Save' }])
})

/** Nothing here has a pointer cursor or an attribute to give it away. */
async function quietPage(site) {
  const script = await site.script(`import $ from 'jquery'
    import { flushSync } from 'react-dom'
    import { createRoot } from 'react-dom/client'
    window.jQuery = $
    const app = <div><div onClick={() => saw('React')}>React</div><p>Words</p></div>
    flushSync(() => createRoot(document.getElementById('root')).render(app))
    $(document).on('click', '.remove', () => saw('jQuery'))
    document.addEventListener('click', (event) => event.target.closest('.tag') && saw('Delegated'))
    const shadow = document.getElementById('host').attachShadow({ mode: 'closed' })
    shadow.innerHTML = '<p>More words</p><div>Closed</div>'
    shadow.lastChild.addEventListener('click', () => saw('Closed'))`)
  return site.page(`<div id="root"></div><p>Row <span class="remove">jQuery</span> <b class="tag">Delegated</b></p>
    <div id="host"></div><script src="${script}"></script>`)
}
const QUIET = ['React', 'jQuery', 'Delegated', 'Closed']

test('listeners of React, of jQuery and in a closed shadow root are found', async ({ agent, site }) => {
  const tab = await agent.open(await quietPage(site))
  expect(namesIn(tab.opened)).toEqual(QUIET)
  for (const { ref } of tab.opened.page.controls) await tab.ok('click', { selector: ref })
  expect(await site.seen()).toEqual(QUIET)
})

test('listeners are found on a page that loaded before the user handed it over', async ({
  agent,
  open,
  site,
  user,
}) => {
  const beside = await open('Hello')
  const { url } = await user.open(await quietPage(site))
  await user.dragIntoGroup(url, beside.url)
  const { tabId } = await until('the tab to join', async () => (await agent.tabs()).find((tab) => tab.url === url))
  expect(namesIn(await agent.ok('inspect', { tabId }))).toEqual(QUIET)
})

test("a toolbar's listener, and a header's whose words are a control already, add no control", async ({ open }) => {
  const { opened } =
    await open(`<section id="bar">Page <button>A</button><button>B</button><button>C</button><button>D</button></section>
    <header id="head"><span id="sort">Price</span></header>
    <script>for (const one of [bar, head, sort]) one.addEventListener('click', () => {})</script>`)
  expect(namesIn(opened)).toEqual(['A', 'B', 'C', 'D', 'Price'])
})

test('parts of an image, unusual roles, hairlines and curves are listed and can be clicked', async ({ open, site }) => {
  const control = (name) => `aria-label="${name}" onclick="saw('${name}'); return false"`
  const tab =
    await open(`<img usemap="#map" width="200" height="100" alt="" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
    <map name="map"><area href="#" shape="circle" coords="30,30,12" ${control('Circle')}>
    <area href="#" shape="poly" coords="150,10,190,10,190,40" ${control('Corner')}></map>
    <p><span role="doc-noteref" ${control('Note')}>1</span></p>
    <div role="separator" tabindex="0" style="height:1px;overflow:hidden;background:#000" ${control('Splitter')}></div>
    <style>i::before { content: "x"; position: absolute; width: 16px; height: 16px }</style>
    <p style="height:20px"><i style="cursor:pointer" ${control('Icon')}></i></p>
    <svg fill="none" stroke="#000" stroke-width="3"><path d="M10 10H200" ${control('Line')}/>
    <path d="M10 140C10 20 120 60 290 30" ${control('Curve')}/></svg>`)
  const names = ['Circle', 'Corner', 'Note', 'Splitter', 'Icon', 'Line', 'Curve']
  expect(namesIn(tab.opened)).toEqual(names)
  for (const { ref } of tab.opened.page.controls) await tab.ok('click', { selector: ref })
  expect(await site.seen()).toEqual(names)
})

test('what a person sees as one control is listed once, and what takes no click is not offered', async ({ open }) => {
  const { opened } = await open(`<style>li a { display: block } b, hr { cursor: pointer }</style>
    <ul><li role="option"><a href="/7">Order <i>7</i></a><li role="menuitem"><a role="button">Reply</a>
    <li role="treeitem" aria-selected="true"><a href="/in">Inbox</a></ul><hr class="menu-divider">
    <p><input type="checkbox" aria-label="Gift"><b style="position:absolute;left:12px;width:13px;height:16px"></b></p>
    <p><b class="disabled" style="pointer-events:none">0 <a href="/fork">Fork</a></b></p>
    <button><span onclick="0">Run</span></button><button style="pointer-events:none">Go</button>
    <ul><li style="display:inline-flex;width:100%">One<li style="display:inline-flex;width:100%">Two</ul>`)
  expect(withoutRefs(opened.page.text)).toBe(
    '[option "Order 7"]\n[button "Reply"]\n[treeitem "Inbox" selected]\n[checkbox "Gift"]\n0 [link "Fork" disabled]\n[button "Run"] [button "Go" disabled]\nOne\nTwo',
  )
})
