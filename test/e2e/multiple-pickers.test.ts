import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

/** A picker that takes several choices without saying so, ignores Escape, and shows its choices by `draw`. */
const picker = (draw) => `<section><div><label>Labels</label>
  <div><button role="combobox" aria-controls="list" aria-expanded="false" onclick="toggle()">Choose</button>
  <ul id="list" role="listbox" hidden onclick="choose(event.target)">${['Bug', 'Docs', 'Idea'].map((label) => `<li role="option">${label}</li>`).join('')}</ul></div>
  </div><div id="shown"></div><div><select><option>Other</select><div><span class="chip">Idea</span></div></div></section>
  <script>
    const chosen = new Set()
    const toggle = () => { list.hidden = !list.hidden; document.querySelector('button').ariaExpanded = !list.hidden; if (list.hidden) saw([...chosen].sort()) }
    const choose = (option) => { const label = option.textContent; chosen.delete(label) || chosen.add(label); ${draw} }
  </script>`

test.for([
  ['chips', `shown.innerHTML = [...chosen].map((one) => '<span class="chip">' + one + '</span> ').join('')`],
  ['a sentence', `shown.textContent = 'Chosen: ' + [...chosen].join(', ')`],
  ['ticks in its list', `option.classList.toggle('checked')`],
])(
  'a picker that shows its choices as %s is read, closed, and not undone by a retry',
  async ([, draw], { open, site }) => {
    const tab = await open(picker(draw))
    expect(await tab.ok('select', { selector: 'button', value: 'Bug' })).toMatchObject({ actual: 'Bug', matches: true })
    expect(await tab.ok('select', { selector: 'button', value: 'Bug' })).toMatchObject({ actual: 'Bug', matches: true })
    expect(await tab.ok('select', { selector: 'button', values: ['Docs', 'Idea'] })).toMatchObject({ matches: true })
    expect(await site.seen()).toEqual([['Bug'], ['Bug'], ['Docs', 'Idea']])
  },
)

test('a picker that shows its choices nowhere is not said to have refused them', async ({ open, site }) => {
  const tab = await open(picker(''))
  const result = await tab.ok('select', { selector: 'button', values: ['Bug'] })
  expect(result.matches).toBeUndefined()
  expect(result.notes).toContainEqual(expect.stringContaining('Could not confirm'))
  expect(await site.seen()).toEqual([['Bug']])
})

test('a picker whose list says that the option is not chosen has refused it', async ({ open }) => {
  const tab = await open(`<div><button role="combobox" aria-controls="list">Choose</button>
    <ul id="list" role="listbox" aria-multiselectable="true"><li role="option" aria-selected="false">Bug</li></ul></div>`)
  expect((await tab.call('select', { selector: 'button', values: ['Bug'] })).error?.code).toBe('VALUE_REJECTED')
})
