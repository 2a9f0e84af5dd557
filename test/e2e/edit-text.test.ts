import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const CODE = Array.from({ length: 600 }, (_, n) => `  call(${n}, { name: "item ${n}" })`).join('\n')
const SOURCE = `const code = ${JSON.stringify(CODE)}`
const MONACO = (ending) => `<script src="/node_modules/monaco-editor/min/vs/loader.js"></script><script>${SOURCE}
  require.config({ paths: { vs: '/node_modules/monaco-editor/min/vs' } })
  require(['vs/editor/editor.main'], () => {
    const editor = monaco.editor.create(document.getElementById('editor'), { value: code, minimap: { enabled: false } })
    window.model = () => editor.getValue()
    ${ending}
  })</script>`

const CODE_EDITORS = {
  textarea: () =>
    `<script>${SOURCE}; const box = editor.appendChild(document.createElement('textarea')); box.value = code; window.model = () => box.value</script>`,
  Monaco: () => MONACO(''),
  'Monaco that keeps to itself': () => MONACO('delete window.monaco; window.require = window.define = undefined'),
  'CodeMirror 5': () => `<link rel=stylesheet href="/node_modules/codemirror5/lib/codemirror.css">
    <script src="/node_modules/codemirror5/lib/codemirror.js"></script>
    <script>${SOURCE}; const view = CodeMirror(editor, { value: code, lineNumbers: true }); window.model = () => view.getValue()</script>`,
  'CodeMirror 5 with editable lines': () =>
    CODE_EDITORS['CodeMirror 5']().replace('lineNumbers: true', "inputStyle: 'contenteditable'"),
  'CodeMirror 6': async (site) =>
    `<script src="${await site.script(`
    import { basicSetup, EditorView } from 'codemirror'
    ${SOURCE}
    const view = new EditorView({ doc: code, extensions: [basicSetup, EditorView.theme({ '&': { height: '300px' } })], parent: document.getElementById('editor') })
    window.model = () => view.state.doc.toString()`)}"></script>`,
}

async function openEditor({ open, site }, html) {
  const tab = await open(
    `<button onclick="saw(model())">Show</button><div id="editor" style="height: 300px"></div>${html}`,
  )
  await tab.ok('wait_for', { selector: '#editor > *' })
  const { ref } = (await tab.ok('inspect')).page.controls.find(({ role }) => role === 'textbox')
  const model = async () => {
    await tab.ok('click', { selector: 'text=Show' })
    return (await site.seen()).at(-1)
  }
  return { tab, ref, model, edit: (find, replace) => tab.call('edit_text', { selector: ref, find, replace }) }
}

test.for(Object.keys(CODE_EDITORS))(
  '%s is read whole, and changed where it is not drawn',
  async (name, { open, site }) => {
    const { tab, ref, model, edit } = await openEditor({ open, site }, await CODE_EDITORS[name](site))
    const read = await tab.ok('read', { selector: ref, maxChars: 50_000 })
    expect([read.text.includes(CODE), read.partial]).toEqual([true, undefined])

    expect(await edit('"item 555" }', '"(new" }, [\n\t1]')).toMatchObject({ ok: true, matches: true })
    expect(await edit('  call(7, { name: "item 7" })\n', '')).toMatchObject({ ok: true, matches: true })
    expect((await edit('item 59', 'x')).error).toMatchObject({
      code: 'AMBIGUOUS_SELECTOR',
      message: expect.stringMatching(/11 times.*line 59/),
    })
    expect((await edit('call(300, { title', 'x')).error).toMatchObject({
      code: 'NOT_FOUND',
      message: expect.stringContaining('item 300'),
    })
    expect(await model()).toBe(
      CODE.replace('"item 555" }', '"(new" }, [\n\t1]').replace('  call(7, { name: "item 7" })\n', ''),
    )
  },
)

test('editable lines of CodeMirror 5 are not taken for its whole text', async ({ open, site }) => {
  const { tab, ref, model } = await openEditor({ open, site }, CODE_EDITORS['CodeMirror 5 with editable lines']())
  for (const selector of [ref, '.CodeMirror-code'])
    expect((await tab.ok('observe', { selector })).partial).toContain(`${CODE.length} characters`)
  await tab.ok('fill', { selector: ref, value: CODE.replaceAll('item', 'part') })
  expect(await model()).toBe(CODE.replaceAll('item', 'part'))
})

test.for(['textarea', 'Monaco', 'CodeMirror 5', 'CodeMirror 5 with editable lines', 'CodeMirror 6'])(
  'in %s, a key acts on what was selected',
  async (name, { open, site }) => {
    const { tab, model, edit } = await openEditor({ open, site }, await CODE_EDITORS[name](site))
    expect((await edit('item 444')).ok).toBe(true)
    await tab.ok('press_key', { key: 'x' })
    expect(await model()).toBe(CODE.replace('item 444', 'x'))
  },
)

const LETTER =
  '<h2>Plan</h2><p>We meet on <strong>Monday at nine</strong> in <a href="https://maps.example/">room 4</a>.</p><ul><li>Bring tea</li><li>Bring <em>cups</em></li></ul><blockquote><p>As you wrote</p></blockquote>'
const bundled = async (site, source) =>
  `<script src="${await site.script(`const letter = ${JSON.stringify(LETTER)}\n${source}`)}"></script>`

const RICH_EDITORS = {
  contenteditable: () =>
    `<script>editor.innerHTML = '<div contenteditable>${LETTER}</div>'; window.model = () => editor.innerHTML</script>`,
  Quill:
    () => `<link rel=stylesheet href="/node_modules/quill/dist/quill.core.css"><script src="/node_modules/quill/dist/quill.js"></script>
    <script>editor.innerHTML = '${LETTER}'; const quill = new Quill(editor); window.model = () => quill.getSemanticHTML()</script>`,
  ProseMirror: (site) =>
    bundled(
      site,
      `
    import { baseKeymap, toggleMark } from 'prosemirror-commands'
    import { keymap } from 'prosemirror-keymap'
    import { DOMParser, DOMSerializer, Schema } from 'prosemirror-model'
    import { marks, nodes } from 'prosemirror-schema-basic'
    import { EditorState } from 'prosemirror-state'
    import { EditorView } from 'prosemirror-view'
    import 'prosemirror-view/style/prosemirror.css'
    const tagged = (tag, spec) => ({ ...spec, parseDOM: [{ tag }], toDOM: () => [tag, 0] })
    const schema = new Schema({ marks, nodes: { ...nodes, list: tagged('ul', { group: 'block', content: 'item+' }), item: tagged('li', { content: 'inline*' }) } })
    const doc = DOMParser.fromSchema(schema).parse(Object.assign(document.createElement('div'), { innerHTML: letter }))
    const plugins = [keymap({ 'Mod-b': toggleMark(schema.marks.strong) }), keymap(baseKeymap)]
    const view = new EditorView(document.getElementById('editor'), { state: EditorState.create({ doc, plugins }) })
    window.model = () => DOMSerializer.fromSchema(schema).serializeFragment(view.state.doc.content, {}, document.createElement('div')).innerHTML`,
    ),
  Lexical: (site) =>
    bundled(
      site,
      `
    import { $generateHtmlFromNodes, $generateNodesFromDOM } from '@lexical/html'
    import { LinkNode } from '@lexical/link'
    import { ListItemNode, ListNode } from '@lexical/list'
    import { HeadingNode, QuoteNode, registerRichText } from '@lexical/rich-text'
    import { $getRoot, createEditor } from 'lexical'
    const editor = createEditor({ nodes: [HeadingNode, QuoteNode, LinkNode, ListNode, ListItemNode], onError: (error) => saw(error.message) })
    const root = document.getElementById('editor')
    root.contentEditable = true
    editor.setRootElement(root)
    registerRichText(editor)
    editor.update(() => $getRoot().append(...$generateNodesFromDOM(editor, new DOMParser().parseFromString(letter, 'text/html'))))
    window.model = () => editor.read(() => $generateHtmlFromNodes(editor))`,
    ),
}

/** Each editor has its own wrappers and names for the same formatting. */
const essence = (html) =>
  html
    .replaceAll('&nbsp;', ' ')
    .replace(/<(\/?)(?:b|strong)\b[^>]*>/g, '[$1b]')
    .replace(/<(\/?)(?:i|em)\b[^>]*>/g, '[$1i]')
    .replace(/<(\/?)(a|li|h2|blockquote)\b[^>]*>/g, '[$1$2]')
    .replace(/<[^>]*>/g, '')
    .replace(/(\[\/?[bi]\])\1/g, '$1')

test.for(Object.keys(RICH_EDITORS))(
  '%s is read as Markdown, and keeps its formatting',
  async (name, { open, site }) => {
    const { tab, ref, model, edit } = await openEditor({ open, site }, await RICH_EDITORS[name](site))
    expect((await tab.ok('read', { selector: ref })).text).toMatch(
      /## Plan\s+We meet on \*\*Monday at nine\*\* in \[room 4\]\(https:\/\/maps.example\/\)\.\s+- Bring tea\s+- Bring [*_]cups[*_]\s+> As you wrote/,
    )
    for (const [find, replace] of [
      ['on Monday at', 'on Friday at'],
      ['room 4', 'room 12'],
      ['room 12', 'hall B'],
      ['We meet on Friday at nine in hall B.', 'They meet on Friday at nine in hall B!'],
      ['cups', 'mugs'],
      ['you ', ''],
    ])
      expect(await edit(find, replace)).toMatchObject({ ok: true, matches: true })
    expect((await edit('tea')).ok).toBe(true)
    await tab.ok('press_key', { key: 'b', modifiers: ['Control'] })
    expect(essence(await model())).toBe(
      '[h2]Plan[/h2]They meet on [b]Friday at nine[/b] in [a]hall B[/a]![li]Bring [b]tea[/b][/li][li]Bring [i]mugs[/i][/li][blockquote]As wrote[/blockquote]',
    )
  },
)

test('an editor that puts its caret back after the focus gets the new words where they belong', async ({ open }) => {
  const tab = await open(`<div id=box contenteditable>Meet on Monday</div><script>
    let times = 3
    document.onselectionchange = () => getSelection().isCollapsed || times-- <= 0 || getSelection().collapse(box.firstChild, 0)
  </script>`)
  expect((await tab.ok('edit_text', { selector: '#box', find: 'Monday', replace: 'Friday' })).actual).toBe(
    'Meet on Friday',
  )
})

test('in an input it replaces, and on plain text it selects and refuses to replace', async ({ open, site }) => {
  const tab = await open(`<input value="ada@old.example" type=email oninput="saw(value)">
    <p>Tea is <b>very</b> hot. <span hidden>very hot</span></p><button onmousedown="saw(String(getSelection())); return false">Quote</button>`)
  await tab.ok('edit_text', { selector: 'input', find: 'old', replace: 'new' })
  await tab.ok('edit_text', { selector: 'p', find: 'is very hot' })
  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['ada@new.example', 'is very hot'])
  expect((await tab.call('edit_text', { selector: 'p', find: 'hot', replace: 'cold' })).error.code).toBe('NOT_EDITABLE')
})

test('an edit that the page undoes is not called done, and a password cannot be searched', async ({ open }) => {
  const tab = await open(
    `<textarea oninput="value = defaultValue">one two</textarea><input type=password value="swordfish">`,
  )
  expect((await tab.call('edit_text', { selector: 'textarea', find: 'two', replace: '2' })).error.code).toBe(
    'VALUE_REJECTED',
  )
  const [right, wrong] = [
    await tab.call('edit_text', { selector: 'input', find: 'sword' }),
    await tab.call('edit_text', { selector: 'input', find: 'spear' }),
  ]
  expect(right.error).toEqual(wrong.error)
  expect(right.ok).toBe(false)
})
