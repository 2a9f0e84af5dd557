import { browserTest, expect } from '../support/index.ts'
import { repeat, tokensIn, withoutRefs } from '../support/reading.ts'

const test = browserTest()

const go = (script) => `<p><button id="go">Go</button></p><script>go.onclick = () => { ${script} }</script>`
const clickGo = async (tab) => withoutRefs((await tab.ok('click', { selector: '#go' })).changes)

// A large page is compared in another way than a small one. The filler puts what changes out of the first view.
for (const [size, filler] of Object.entries({ small: '', large: repeat(6_000, (n) => `<p>Filler ${n}</p>`) })) {
  test(`on a ${size} page, new, changed and gone lines are reported once`, async ({ open }) => {
    const script = `if (!window.old) return; total.textContent = 'Total 2'; old.remove(); list.innerHTML = '<a href="/x">Undo</a>'`
    const tab = await open(
      `${go(script)}${filler}<p id="total">Total 1</p><p>Same</p><p id="old">Old news</p><div id="list"></div>`,
    )
    expect((await clickGo(tab)).split('\n').sort()).toEqual(['+ [link "Undo"]', '- Old news', '~ Total 2'])
    expect(await clickGo(tab)).toBe('')
  })

  test(`on a ${size} page, what a class shows or hides is reported`, async ({ open }) => {
    const tab = await open(
      `<style>.off { display: none }</style>${go('note.classList.toggle("off")')}${filler}<p id="note" class="off">Saved</p>`,
    )
    expect(await clickGo(tab)).toMatch(/^[+~] Saved$/)
    expect(await clickGo(tab)).toBe('- Saved')
  })

  test(`on a ${size} page, a value or state that a script sets is reported`, async ({ open }) => {
    const tab = await open(`${go('city.value = "Oslo"; gift.checked = true')}${filler}
      <p><input id="city" aria-label="City"><p><input id="gift" type="checkbox" aria-label="Gift">`)
    expect(await clickGo(tab)).toBe('~ [textbox "City" = "Oslo"]\n~ [checkbox "Gift" checked]')
  })

  test(`on a ${size} page, a change survives an observe and a narrow look elsewhere`, async ({ open }) => {
    const tab = await open(`${go('note.textContent ||= "Saved"')}${filler}<p id="note"></p>`)
    const result = await tab.ok('click', { selector: '#go', observe: '#go' })
    expect([result.observed.text, result.changes, result.page]).toEqual(['Go', undefined, undefined])
    expect(await clickGo(tab)).toMatch(/^[+~] Saved$/)
  })

  test(`on a ${size} page, a flood of changes is bounded and says so`, async ({ open }) => {
    const tab = await open(
      `${go(`out.innerHTML = '${repeat(1_500, (n) => `<p>Result ${n}</p>`)}'`)}<div id="out"></div>${filler}`,
    )
    const changes = await clickGo(tab)
    expect(changes).toMatch(/^\+ Result 1\n[\s\S]*more.*inspect/)
    expect(tokensIn(changes)).toBeLessThanOrEqual(2_500)
  })
}

test('an action that leads to a new document returns its page', async ({ open, site }) => {
  const tab = await open(`<a href="${site.page('<h1>Second</h1>')}">Next</a>`)
  const result = await tab.ok('click', { selector: 'a' })
  expect([result.page.text, result.changes]).toEqual(['# Second', undefined])
})

test('a control that is rebuilt comes with its new ref, which works', async ({ open, site }) => {
  const tab = await open(`${go('box.innerHTML += ""')}<div id="box"><button onclick="saw(1)">Send</button></div>`)
  const { changes } = await tab.ok('click', { selector: '#go' })
  await tab.ok('click', { selector: /e\d+/.exec(changes)[0] })
  expect(await site.seen()).toEqual([1])
})

test('a new order is a change', async ({ open }) => {
  const tab = await open(`${go('list.append(list.firstChild)')}<ul id="list"><li>A</li><li>B</li></ul>`)
  expect(await clickGo(tab)).toBe('~ B\n~ A')
})

test('a menu that opens on hover shows its items', async ({ open, site }) => {
  const tab = await open(`<style>nav a { display: none } nav:hover a { display: block }</style>
    <nav><span>File</span><a href="#" onclick="saw('export')">Export</a></nav>`)
  const { changes } = await tab.ok('hover', { selector: 'text=File' })
  expect(withoutRefs(changes)).toBe('+ [link "Export"]')
  await tab.ok('click', { selector: /e\d+/.exec(changes)[0] })
  expect(await site.seen()).toEqual(['export'])
})

test('what a list says in place of options is a change', async ({ open }) => {
  const tab = await open(`<input oninput="menu.innerHTML = '<div>No results found.</div>'">
    <div id=menu role=listbox aria-label=Branches><div role=option>main</div></div>`)
  expect((await tab.ok('fill', { selector: 'input', value: 'x' })).changes).toContain('No results found.')
})
