import { browserTest, expect } from '../support/index.ts'
import { refTo, repeat } from '../support/reading.ts'

const test = browserTest()

const LONG = repeat(400, (number) => `const line${number} = ${number}\n`)

/** Three usual ways to draw 12 of 350 rows of 30 px: placed by hand, between spacers, and in a shifted block. */
const WINDOWED = `<style>.list { height: 300px; width: 300px; overflow: auto; float: left } p { height: 30px; margin: 0 }</style>
  <div class="list" id="placed"></div><div class="list" id="spaced"></div><div class="list" id="shifted"></div><script>
  const rows = (first, style = () => '') =>
    Array.from({ length: 12 }, (_, at) => '<p style="' + style(first + at) + '">Order ' + (first + at) + '</p>').join('')
  const room = (count, inner = '') => '<div style="position:relative;height:' + count * 30 + 'px">' + inner + '</div>'
  const ways = {
    placed: (first) => room(350, rows(first, (at) => 'position:absolute;width:100%;top:' + at * 30 + 'px')),
    spaced: (first) => room(first) + rows(first) + room(338 - first),
    shifted: (first) => room(350, '<div style="transform:translateY(' + first * 30 + 'px)">' + rows(first) + '</div>'),
  }
  for (const list of document.querySelectorAll('.list')) {
    list.onscroll = () => (list.innerHTML = ways[list.id](Math.min(338, Math.floor(list.scrollTop / 30))))
    list.onscroll()
  }</script>`

test('a list that draws only some rows says so in every way of reading it', async ({ open }) => {
  const tab = await open(WINDOWED)
  for (const id of ['placed', 'spaced', 'shifted']) {
    expect(tab.opened.partial).toContain(`«#${id}» draws 12 of about 350 rows`)
    expect((await tab.ok('read', { selector: `#${id}` })).partial).toMatch(/^«#\w+» draws 12 of about 350 rows[^«]*$/)
  }
  const search = await tab.ok('inspect', { query: 'Order 300' })
  expect(search.page.text).toBe('(no match in the part that is drawn)')
  expect(search.partial).toContain('350 rows')
  expect((await tab.ok('observe', { selector: 'text=Order 300' })).partial).toContain('350 rows')
  expect((await tab.call('click', { selector: 'text=Order 300' })).error.message).toContain('draws only a part')
  const scrolled = await tab.ok('scroll', { selector: '#placed', deltaY: 9_000 })
  expect(scrolled.changes).toContain('Order 300')
  expect(scrolled.partial).toMatch(/^«#placed» draws 12 of about 350 rows[^«]*$/)
})

test('a count that the page states is given, also for columns and when it is unknown', async ({ open }) => {
  const row = (number) => `<tr aria-rowindex="${number}"><td>Row ${number}<td>x`
  const tab = await open(`<table id="grid" aria-rowcount="350" aria-colcount="9">${repeat(12, row)}</table>
    <ul id="feed">${repeat(3, (number) => `<li aria-setsize="-1" aria-posinset="${number}">Post ${number}`)}</ul>
    <div role="tree" id="tree"><p role="treeitem" aria-level="1" aria-setsize="5">Top</p>
    ${repeat(6, () => '<p role="treeitem" aria-level="2" aria-setsize="6">Leaf</p>')}</div>`)
  for (const { partial } of [tab.opened, await tab.ok('read'), await tab.ok('inspect', { query: 'Row 3' })]) {
    expect(partial).toContain('«#grid» draws 12 of 350 rows and 2 of 9 columns')
    expect(partial).toContain('«#tree» draws 7 of an unknown number of rows')
    expect(partial).toContain('«#feed» draws 3 of an unknown number of rows')
  }
})

test('lists that are whole give no warning, whatever room is around them', async ({ open }) => {
  const items = (count) => repeat(count, (number) => `<p>Item ${number}</p>`)
  const tab = await open(`<div style="height:200px;overflow:auto">${items(60)}</div>
    <div style="height:200px;overflow:auto"><div style="padding-bottom:150px">${items(20)}</div></div>
    <div style="min-height:2000px">${items(4)}</div><div style="height:900px"></div>
    <div style="position:relative;height:90px">${repeat(3, (at) => `<div style="position:absolute;height:30px;top:${at * 30 - 30}px">Row</div>`)}</div>
    <div style="height:99px;overflow:auto"><div style="position:relative;width:8000px;height:60px">
      ${repeat(3, (at) => `<div style="position:absolute;width:${400 + at}px;left:${at * 404 - 404}px">Node</div>`)}</div></div>
    <table aria-rowcount="2"><tr><th>Name<tr><td>Ada</table><ul><li aria-setsize="2">A<li aria-setsize="2">B</ul>`)
  const search = await tab.ok('inspect', { query: 'nowhere' })
  expect(search.page.text).toBe('(nothing matches)')
  for (const result of [tab.opened, search, await tab.ok('read')]) expect(result.partial).toBeUndefined()
})

test('a long file is read whole from an editor that draws a part, and a correct fill matches', async ({
  open,
  site,
}) => {
  const source = `import { basicSetup, EditorView } from 'codemirror'
    const view = new EditorView({ doc: ${JSON.stringify(LONG)}, extensions: basicSetup, parent: document.body })
    document.querySelector('button').onclick = () => saw(view.state.doc.toString())`
  const tab = await open(`<button>Save</button><script src="${await site.script(source)}"></script>`)
  const selector = '.cm-content'
  expect(tab.opened.partial).toContain(`has ${LONG.length} characters`)
  expect((await tab.ok('observe', { selector })).partial).toContain(`has ${LONG.length} characters`)
  const read = await tab.ok('read', { selector })
  expect(read.text).toBe(`\`\`\`\n${LONG}\n\`\`\``)
  expect(read.partial).toBeUndefined()
  expect((await tab.ok('inspect', { query: 'line399' })).page.text).toContain('line399 = 399')
  const value = LONG.replace('line7 ', 'seventh ')
  const filled = await tab.ok('fill', { selector, value })
  expect(filled.matches).toBe(true)
  expect(filled.partial).toBeUndefined()
  await tab.ok('click', { selector: 'text=Save' })
  expect(await site.seen()).toEqual([value])
})

test('an editor that keeps its text to itself is partial, and a fill is checked by what it copies', async ({
  open,
}) => {
  const editor = (id) => `<div id="${id}" class="monaco-editor" style="height:100px;overflow:hidden;position:relative">
    <textarea style="position:absolute;width:1px;height:1px"></textarea><div class="view-lines"></div></div>`
  const tab = await open(`${['copies', 'silent', 'cuts'].map(editor).join('')}<script>
    for (const editor of document.querySelectorAll('.monaco-editor')) {
      let lines
      const set = (text) => {
        lines = text.split('\\n').slice(0, editor.id === 'cuts' ? 300 : undefined)
        editor.lastChild.style.height = lines.length * 20 + 'px'
        editor.lastChild.innerHTML = lines.slice(0, 6).map((line) => '<div class="view-line" style="height:20px">' + line + '</div>').join('')
      }
      set(${JSON.stringify(LONG)})
      editor.onpaste = (event) => (set(event.clipboardData.getData('text/plain')), false)
      if (editor.id !== 'silent') editor.oncopy = (event) => (event.clipboardData.setData('text/plain', lines.join('\\n')), false)
    }</script>`)
  expect((await tab.ok('observe', { selector: '#copies' })).partial).toContain('draws only part of its text')
  expect((await tab.ok('read', { selector: '#silent' })).partial).toContain('draws only part of its text')
  expect((await tab.ok('read', { selector: '#copies' })).text).toContain(LONG)
  const fill = (selector) => tab.ok('fill', { selector, value: LONG.replaceAll('const', 'let') })
  expect((await fill('#copies')).matches).toBe(true)
  expect((await fill('#cuts')).matches).toBe(false)
  const unconfirmed = await fill('#silent')
  expect(unconfirmed.matches).toBeUndefined()
  expect(unconfirmed.partial).toContain('That part agrees with the value')
})

test('a value or text that our own limit cuts says so, and read gives all', async ({ open }) => {
  const tab = await open(`<textarea aria-label="Notes">${LONG}</textarea><p>${LONG}</p><input value="short">
    <textarea id="source" hidden>${LONG}</textarea>`)
  expect(tab.opened.partial).toContain(`${refTo(tab.opened, 'Notes')} has ${LONG.length} characters`)
  for (const selector of ['textarea', 'p', '#source']) {
    expect((await tab.ok('observe', { selector })).partial).toMatch(/cut.*read/)
    expect((await tab.ok('read', { selector })).text).toContain('line400 = 400')
  }
  expect((await tab.ok('observe', { selector: 'input' })).partial).toBeUndefined()
})
