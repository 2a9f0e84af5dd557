import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const SHEET = `@layer base, theme;
#title { color: red; margin: 0 auto }
@layer theme { h1 { color: green !important } }
@layer base { h1 { color: blue !important } }
body { font-style: italic; border-top-style: dotted }
@media (min-width: 100px) { .box { padding-inline: 5px; --brand: teal } }
h1 { padding-left: 9px; outline-color: nonsense }
.box { background: var(--brand) }`

test('styles gives the rule that won, by importance, layers, shorthands and inheritance', async ({ open, site }) => {
  const css = (_request, response) => response.writeHead(200, { 'content-type': 'text/css' }).end(SHEET)
  site.route('/app.css', css)
  const framed = site.page('<style>\n\nbutton { color: purple }</style><button>In</button>', {
    host: '127.0.0.1',
    path: '/framed',
  })
  const tab = await open(
    `<link rel="stylesheet" href="/app.css"><h1 id="title" class="box" style="width: 200px; height: 50px">Hi</h1><iframe src="${framed}"></iframe>`,
  )
  const properties = [
    'color',
    'margin-top',
    'paddingLeft',
    'font-style, border-top-style',
    'width',
    '--brand',
    'background-color',
  ]
  const { box, styles, hiddenBy } = (await tab.ok('observe', { selector: 'h1', styles: properties })).observed
  expect([box.width, box.height, hiddenBy]).toEqual([210, 50, undefined])
  expect(styles).toEqual({
    color: {
      value: 'rgb(0, 0, 255)',
      rule: '@layer base h1 { color: blue !important } (app.css:4 as served)',
      overridden: [
        '@layer theme h1 { color: green !important } (app.css:3 as served)',
        '#title { color: red } (app.css:2 as served)',
      ],
    },
    'margin-top': { value: '0px', rule: '#title { margin: 0 auto } (app.css:2 as served)' },
    'padding-left': {
      value: '5px',
      rule: '@media (min-width: 100px) .box { padding-inline: 5px } (app.css:6 as served)',
      overridden: ['h1 { padding-left: 9px } (app.css:7 as served)'],
    },
    'font-style': { value: 'italic', rule: 'inherited from body { font-style: italic } (app.css:5 as served)' },
    'border-top-style': { value: 'none' },
    width: { value: '200px', rule: 'the style attribute { width: 200px }' },
    '--brand': { value: 'teal', rule: expect.stringContaining('app.css:6') },
    'background-color': { value: 'rgb(0, 128, 128)', rule: '.box { background: var(--brand) } (app.css:8 as served)' },
  })
  const { ref } = tab.opened.page.controls[0]
  expect((await tab.ok('observe', { selector: ref, styles: ['color'] })).observed.styles.color.rule).toMatch(
    /^button \{ color: purple \} \(framed:15 /,
  )
  expect((await tab.call('observe', { selector: 'h1', styles: ['colour'] })).error.message).toContain(
    'not a CSS property',
  )
})

test("a style sheet's source map gives the original file and line", async ({ open }) => {
  const map = btoa(
    JSON.stringify({ version: 3, sources: ['webpack:///./src/theme.scss'], names: [], mappings: 'AASA' }),
  )
  const tab = await open(`<p>Hi</p><script>document.head.appendChild(document.createElement('style')).textContent =
    'p { color: red }\\n/*# sourceMappingURL=data:application/json;base64,${map} */'</script>`)
  expect((await tab.ok('observe', { selector: 'p', styles: ['color'] })).observed.styles.color.rule).toBe(
    'p { color: red } (src/theme.scss:10)',
  )
})

test('styles says what hides an element', async ({ open }) => {
  const tab =
    await open(`<style>.shut { display: none } .ghost { visibility: hidden } .faded { opacity: 0 } .flat { max-height: 0; overflow: hidden }
    .lid { position: absolute; inset: 0; background: white; z-index: 2 } .away { position: absolute; left: -9999px }</style>
    <div class="shut"><p><b id="a">A</b></p></div><div class="ghost"><b id="b">B</b></div><b id="c" class="faded">C</b>
    <div class="flat"><b id="d">D</b></div><details><b id="e">E</b></details><b id="g" class="away">G</b>
    <div style="position: relative"><b id="f">F</b><div class="lid"></div></div><p id="h" hidden>H</p>`)
  const causes = {
    a: /^div\.shut, display: none, from \.shut \{ display: none \} \(page-\d+:13 /,
    b: /^div\.ghost, visibility: hidden, from \.ghost/,
    c: /^itself, opacity: 0, from \.faded/,
    d: /^div\.flat, max-height: 0px, from \.flat/,
    e: /^details, it is closed$/,
    f: /^div\.lid, it lies on top, z-index: 2, from \.lid/,
    g: /^itself, it lies off screen, left: -9999px, from \.away/,
    h: /^itself, the hidden attribute/,
  }
  for (const [id, cause] of Object.entries(causes))
    expect((await tab.ok('observe', { selector: `#${id}`, styles: ['display'] })).observed.hiddenBy, id).toMatch(cause)
})
