import { browserTest, expect } from '../support/index.ts'
import { namesIn } from '../support/reading.ts'

const test = browserTest()
const ICON = 'style="display:inline-block;width:16px;height:16px;cursor:pointer"'

test.for([
  ['aria-labelledby', '<b id="a">Ship</b><b id="b">to</b><input aria-labelledby="a b" aria-label="No">', 'Ship to'],
  ['a label around it', '<label>Size <select><option>Small</select></label>', 'Size'],
  ['its image', '<a href="/"><img alt="Home" width="9" height="9"></a>', 'Home'],
  [
    'text for screen readers',
    '<button><i aria-hidden="true">×</i><b style="position:absolute;left:-9999px">Close</b></button>',
    'Close',
  ],
  ['the title of its SVG', '<button><svg width="9" height="9"><title>Print</title></svg></button>', 'Print'],
  ['its type', '<input type="submit">', 'Submit'],
  ['a label that is not tied to it', '<div><label>Postcode:</label><div><input></div></div>', 'Postcode'],
  ['the cell before it', '<table><tr><td>Surname</td><td><input></td></tr></table>', 'Surname'],
  ['its column', '<table><tr><th>Item<th>Amount<tr><td>Tea<td><input></table>', 'Amount'],
  ['the text after a checkbox', '<p>Options</p><input type="checkbox"> Keep me posted', 'Keep me posted'],
  ['its placeholder', '<h1>Shop</h1><input placeholder="Search">', 'Search'],
  ['its title', '<button title="Refresh"></button>', 'Refresh'],
  ['its symbol and title', '<button title="Close">×</button>', '× Close'],
  ['an icon class', `<i class="fa fa-solid fa-trash-can" ${ICON}></i>`, 'trash can'],
  ['the class that says what is drawn', `<i class="grid-header-icon grid-icon-filter" ${ICON}></i>`, 'filter'],
  ['its icon and badge', '<a href="#"><i class="far fa-bell"></i><span>15</span></a>', 'bell 15'],
  ['the text after its empty label', '<input type="checkbox" id="t1"><label for="t1"></label> Buy tea', 'Buy tea'],
  ['an icon sprite', '<button><svg width="9" height="9"><use href="#pencil"/></svg></button>', 'pencil'],
  ['an image file', '<button><img src="/img/arrow-left.png?v=2" width="9" height="9"></button>', 'arrow left'],
  ['text drawn by CSS', '<style>button::after { content: "Next" }</style><button></button>', 'Next'],
  [
    'its icon, not its closed menu',
    `<div ${ICON}><i class="fa-gear"></i><ul hidden>${'<li>Copy'.repeat(15)}</ul></div>`,
    'gear',
  ],
  [
    'its label, not its two icons',
    '<a aria-label="Library" onclick="0"><i class="fa">▤</i><i class="fa">▾</i></a>',
    'Library',
  ],
  ['its name attribute', '<input name="billingCity">', 'billing city'],
  ['its class', '<button class="destroy"></button>', 'destroy'],
  ["its class, less a library's namespace", '<button class="red-ui-flow-port"></button>', 'flow port'],
])('a control is named by %s', async ([, html, name], { open }) => {
  expect(namesIn((await open(html)).opened)).toEqual([name])
})

test("a field does not take its neighbour's label", async ({ open }) => {
  const { opened } = await open('<label for="a">First</label><input id="a"><input name="second">')
  expect(namesIn(opened)).toEqual(['First', 'second'])
})

test('a long name is cut between characters', async ({ open }) => {
  const [name] = namesIn((await open(`<button aria-label="${'😀'.repeat(300)}">x</button>`)).opened)
  expect(name).toMatch(/^(😀){10,50}…?/u)
  expect(name.length).toBeLessThanOrEqual(100)
  expect(name).not.toContain('\ufffd')
})

test('a guess is marked, and a name that would mislead is not given', async ({ open }) => {
  const row = (name) => `<tr><td><input type="checkbox"><td><span style="cursor:pointer">Edit</span><td>${name}`
  const { opened } = await open(`<table>${row('Tea')}${row('Milk')}</table><hr>
    <h2><select class="full-width"></select></h2><h2><i class="star clicked" ${ICON}></i></h2>
    <a href="#"><img alt="Remove" width="9" height="9"> Remove</a><button id="(-1,2)"></button>
    <x-button role="button" tabindex="0"><template shadowrootmode="open"><button><slot></slot></button></template>Save</x-button>`)
  expect(opened.page.controls.map(({ name, guessed }) => (guessed ? `${name}?` : name))).toEqual([
    ...['Tea?', 'Edit', 'Milk?', 'Edit'],
    ...['', 'star?', 'Remove', '(-1,2)?', 'Save'],
  ])
  expect(opened.page.text).toContain('checkbox "Tea" guessed]')
})

test('a widget, a shape and an editor take the words that a person takes for their label', async ({ open }) => {
  const { opened } = await open(`<div><label for="to">To</label><div><ul><li>ada@shop.test</li><li><input></li></ul>
      <textarea id="to" hidden></textarea></div></div><hr>
    <svg><g><rect width="99" height="30" cursor="move"/><text x="9" y="20" pointer-events="none">Order 3</text></g></svg>
    <h2><div><a role="button">Bold</a></div><div contenteditable>Draft</div></h2>
    <iframe title="Message" srcdoc="<body id=editor contenteditable>Hello"></iframe>`)
  expect(namesIn(opened)).toEqual(['To', 'Order 3', 'Bold', '', 'Message'])
})
