import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { flowText } from '../support/flows.ts'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()
const path = 'job.flow.json'

const MENU = '<ul><li><a href=/a>Home</a><li><a href=/b>Files</a><li><a href=/c>Help</a></ul>'
const ROWS = '<tr><td>Ada<td>1<tr><td>Bo<td>2<tr><td>Cy<td>3<tr><td>Di<td>4'

test.for([
  ['with headers', `<table><tr><th>Name<th>Sum${ROWS}</table>`],
  ['without', `<table>${ROWS}</table>`],
])('a replay collects the list %s that was saved, and no other', async ([, table], { agent, site, home }) => {
  const tab = await agent.open(site.page(MENU + table, { path: '/list' }))
  await tab.ok('extract', { saveAs: 'first.csv' })
  await agent.ok('save_flow', { path, inputs: { file: 'first.csv' } })
  await agent.ok('run_flow', { path, inputs: { file: 'second.csv' } })
  expect(await readFile(join(home.project, 'second.csv'), 'utf8')).toContain('Di,4')

  site.page(
    `${MENU}<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '${table}'), 1500)</script>`,
    { path: '/list' },
  )
  await agent.ok('run_flow', { path, inputs: { file: 'third.csv' } })
  expect(await readFile(join(home.project, 'third.csv'), 'utf8')).toContain('Di,4')
})

test("a code editor's inner field is no second match", async ({ agent, site }) => {
  const tab = await agent.open(
    site.page(`<div id=box style="height: 200px"></div><script src="/node_modules/monaco-editor/min/vs/loader.js"></script><script>
      require.config({ paths: { vs: '/node_modules/monaco-editor/min/vs' } })
      require(['vs/editor/editor.main'], () => {
        const model = monaco.editor.create(box, { value: 'let word = "old"', ariaLabel: '' }).getModel()
        model.onDidChangeContent(() => saw(model.getValue()))
      })</script>`),
  )
  await tab.ok('wait_for', { selector: '.view-line' })
  const [selector] = /e\d+(?= textbox)/.exec((await tab.ok('inspect')).page.text)
  await tab.ok('edit_text', { selector, find: 'old', replace: 'new' })
  await agent.ok('save_flow', { path, inputs: { word: 'new' } })
  await agent.ok('run_flow', { path, inputs: { word: 'newer' } })
  expect((await site.seen()).at(-1)).toBe('let word = "newer"')
})

test('what the next page sends by itself is not expected of a step', async ({ agent, site, home }) => {
  site.route('/warm-up', (_request, response) => response.end())
  const next = site.page(`<h1>Next</h1><script>fetch('/warm-up', { method: 'POST' })</script>`)
  const tab = await agent.open(site.page(`<a href="${next}">On</a>`))
  await tab.ok('click', { selector: 'a' })
  await agent.ok('save_flow', { path })
  expect([site.requestsTo('/warm-up').length, (await flowText(home, path)).includes('warm-up')]).toEqual([1, false])
})
