import { browserTest, expect } from '../support/index.ts'
import { allViews, namesIn } from '../support/reading.ts'

const test = browserTest()

const PROSEMIRROR = `
  import { baseKeymap } from 'prosemirror-commands'
  import { keymap } from 'prosemirror-keymap'
  import { schema } from 'prosemirror-schema-basic'
  import { EditorState } from 'prosemirror-state'
  import { EditorView } from 'prosemirror-view'
  import 'prosemirror-view/style/prosemirror.css'
  const doc = schema.node('doc', null, ['Old', 'draft'].map((text) => schema.node('paragraph', null, schema.text(text))))
  const plugins = [keymap({ Enter: () => (saw('submitted'), true) }), keymap(baseKeymap)]
  const view = new EditorView(document.getElementById('editor'), { state: EditorState.create({ doc, plugins }) })
  window.model = () => view.state.doc.children.map((block) => block.textContent)`

const LEXICAL = `
  import { registerRichText } from '@lexical/rich-text'
  import * as lexical from 'lexical'
  const editor = lexical.createEditor({ onError: (error) => saw(error.message) })
  const root = document.getElementById('editor')
  root.contentEditable = true
  editor.setRootElement(root)
  registerRichText(editor)
  editor.registerCommand(lexical.KEY_ENTER_COMMAND, (event) => (event?.preventDefault(), saw('submitted'), true), 4)
  editor.update(() => lexical.$getRoot().append(lexical.$createParagraphNode().append(lexical.$createTextNode('Old draft'))))
  window.model = () => editor.read(() => lexical.$getRoot().getChildren().map((block) => block.getTextContent()))`

const CODEMIRROR = `
  import { basicSetup, EditorView } from 'codemirror'
  const view = new EditorView({ doc: 'old\\n'.repeat(500), extensions: basicSetup, parent: document.getElementById('editor') })
  window.model = () => view.state.doc.toString()`

async function openEditor({ open, site }, source) {
  const tab = await open(
    `<button onclick="saw(model())">Show</button><div id="editor"></div><script src="${await site.script(source)}"></script>`,
  )
  const fill = async (value) => {
    const result = await tab.ok('fill', { selector: '[contenteditable=true]', value })
    await tab.ok('click', { selector: 'text=Show' })
    return result
  }
  return { tab, fill }
}

test.for([
  ['ProseMirror', PROSEMIRROR],
  ['Lexical', LEXICAL],
])("%s's model gets two paragraphs, is cleared, and never submits", async ([, source], { open, site }) => {
  const { fill } = await openEditor({ open, site }, source)
  expect((await fill('Dear <b>Ada</b>,\nsee you soon.')).matches).toBe(true)
  await fill('')
  expect(await site.seen()).toEqual([['Dear <b>Ada</b>,', 'see you soon.'], ['']])
})

test('CodeMirror gets JSON byte for byte, in spite of bracket closing and indenting', async ({ open, site }) => {
  const { fill } = await openEditor({ open, site }, CODEMIRROR)
  const json = `${JSON.stringify({ name: 'a "b" (c', list: [1, { deep: [] }] }, null, 2)}\n\n\t// end\n`
  expect((await fill(json)).matches).toBe(true)
  expect(await site.seen()).toEqual([json])
})

test('CodeMirror gets a text longer than it draws', async ({ open, site }) => {
  const { fill } = await openEditor({ open, site }, CODEMIRROR)
  const text = Array.from({ length: 2000 }, (_, line) => `line ${line}`).join('\n')
  await fill(text)
  expect(await site.seen()).toEqual([text])
})

test('a plain contenteditable is replaced, named by itself or by its wrapper', async ({ open, site }) => {
  const tab = await open('<section><div contenteditable oninput="saw(this.innerText)"><b>Old</b> words</div></section>')
  expect((await tab.ok('fill', { selector: 'section', value: 'one\ntwo' })).matches).toBe(true)
  expect((await site.seen()).at(-1)).toBe('one\ntwo')
})

test('an editor that takes no edit is rejected', async ({ open }) => {
  const tab = await open('<div contenteditable onpaste="return false" onbeforeinput="return false">Locked</div>')
  const result = await tab.call('fill', { selector: 'div', value: 'new' })
  expect(result).toMatchObject({ error: { code: 'VALUE_REJECTED' }, actual: 'Locked' })
})

test('an editor that keeps its old text beside the new is rejected', async ({ open }) => {
  const tab = await open(
    `<div contenteditable onpaste="this.append(event.clipboardData.getData('text')); return false">Old</div>`,
  )
  const result = await tab.call('fill', { selector: 'div', value: 'new' })
  expect(result).toMatchObject({ error: { code: 'VALUE_REJECTED' }, actual: 'Oldnew' })
})

test('a code editor with a hidden textarea is filled by any part of it, and read without its gutter', async ({
  open,
  site,
}) => {
  const tab = await open(`<div class="CodeMirror"><div style="height: 0; overflow: hidden">
    <textarea onpaste="saw(line.textContent = event.clipboardData.getData('text')); return false"></textarea></div>
    <div class="CodeMirror-code"><div>1</div><pre id="line" class="CodeMirror-line">old</pre></div></div>`)
  expect(tab.opened.page.controls).toMatchObject([{ role: 'textbox', value: 'old' }])
  expect((await tab.ok('fill', { selector: '#line', value: 'let a' })).matches).toBe(true)
  expect(await site.seen()).toEqual(['let a'])
  expect((await tab.ok('read')).text).toBe('```\nlet a\n```')
})

test('an editor that makes its own edits on beforeinput gets the text once', async ({ open, site }) => {
  const tab = await open(
    '<div contenteditable onbeforeinput="saw(this.textContent = event.data); return false">3</div>',
  )
  expect((await tab.ok('fill', { selector: 'div', value: '7' })).matches).toBe(true)
  expect(await site.seen()).toEqual(['7'])
})

test("an editor's search box and the controls in its text are listed, once, and can be used", async ({ open }) => {
  const tab = await open(`<div class="ace_editor"><textarea style="height:1px"></textarea>
    <div class="ace_text-layer"><div class="ace_line">let a</div></div>
    <div class="ace_search"><input placeholder="Find"> 0 of 0 <button>All</button></div></div>
    <div contenteditable aria-label="Tasks"><p><input type="checkbox" aria-label="Done">Buy tea</p></div>`)
  expect(namesIn(tab.opened)).toEqual(['', 'Find', 'All', 'Tasks', 'Done'])
  expect(tab.opened.page.text).toContain('0 of 0')
  const paged = (await allViews(tab, { limit: 1 })).flatMap(({ controls }) => controls)
  expect(paged.map(({ name }) => name)).toEqual(namesIn(tab.opened))
  expect((await tab.ok('fill', { selector: 'text=Find', value: 'a' })).actual).toBe('a')
  expect((await tab.ok('fill', { selector: 'text=Done', value: 'true' })).changes).toContain('"Done" checked')
  expect((await tab.ok('read')).text).toContain('[x]Buy tea')
})
