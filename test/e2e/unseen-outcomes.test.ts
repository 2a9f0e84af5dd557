import { browserTest, expect } from '../support/index.ts'
import { repeat } from '../support/reading.ts'

const test = browserTest()

test('a change that leaves the text as it was is named, and "no change" means none', async ({ open }) => {
  const cases: [string, string, string | RegExp][] = [
    ['restyles', `cell.className = 'cross'`, '(same text; restyled div#cell)'],
    ['sets a state', `cell.dataset.turn = 'o'`, '(same text; restyled div#cell)'],
    ['moves', `cell.style.translate = '30px'`, /^\(same text; moved div#cell to 38,\d+\)$/],
    ['draws', `board.getContext('2d').fillRect(0, 0, 5, 5)`, /drawn on canvas/],
    ['adds a shape', `chart.innerHTML = '<rect width="9" height="9"/>'`, /shapes added or removed in svg#chart/],
    ['redraws the same', `chart.innerHTML += ''`, ''],
    ['scrolls', 'strip.scrollLeft = 50', /scrolled div#strip/],
    ['takes a class back', `cell.classList.remove('cross'); cell.classList.add('cross')`, ''],
    ['sets what has no style', `cell.classList.add('counted'); cell.dataset.clicks = 1`, ''],
    ['adds a rule', `document.styleSheets[0].insertRule('p { color: red }')`, '(same text; changed the style sheets)'],
    ['animates', `cell.animate({ scale: 0.5 }, { duration: 50, fill: 'forwards' })`, '(same text; restyled div#cell)'],
    ['retitles', `document.title = 'Won'`, '(same text; the title is now "Won")'],
    ['mutes', 'sound.muted = true', '(same text; changed the playback of audio#sound)'],
    ['focuses', 'city.focus()', '(same text; moved the focus to textbox "City")'],
    ['selects', 'getSelection().selectAllChildren(words)', '(same text; selected 9 characters)'],
  ]
  const tab = await open(`<style>.cross { background: red } [data-turn] { color: blue }</style>
    <div id="cell" style="width: 20px; height: 20px"></div><canvas id="board" height="20"></canvas>
    <svg id="chart" height="20"><circle r="4"/></svg><input id="city" aria-label="City" value="Oslo"><audio id="sound"></audio>
    <p id="words">Two words</p>
    <div id="strip" style="overflow: auto; width: 50px"><div style="width: 500px; height: 9px"></div></div>
    ${cases.map(([name, code], index) => `<button id="b${index}">${name}</button><script>b${index}.onclick = () => { ${code} }</script>`).join('')}`)
  for (const [index, [name, , expected]] of cases.entries()) {
    const { changes } = await tab.ok('click', { selector: `#b${index}` })
    expect(changes, name).toEqual(typeof expected === 'string' ? expected : expect.stringMatching(expected))
  }
  await tab.ok('press_key', { selector: '#city', key: 'End' })
  expect((await tab.ok('press_key', { key: 'End' })).changes).toBe('')
  expect((await tab.ok('press_key', { key: 'Home' })).changes).toBe('(same text; moved the caret)')
})

test("a page's own animation is not put down to a click", async ({ open }) => {
  const tab = await open(`<button>Nothing</button><p id="dot">.</p><canvas id="sky"></canvas><p id="out"></p><script>
    let frames = 0
    const move = (time) => {
      dot.style.marginLeft = time % 99 + 'px'; sky.getContext('2d').fillRect(0, 0, 5, 5); requestAnimationFrame(move)
      if (location.hash && ++frames === 10) out.append('Running')
    }
    requestAnimationFrame(move)</script>`)
  await tab.ok('open', { url: `${tab.url}#count` })
  await tab.ok('wait_for', { text: 'Running' })
  await tab.ok('inspect')
  expect((await tab.ok('click', { selector: 'button' })).changes).toBe('')
})

test('changes past what a line shows, and in large parts of a large page, are reported', async ({ open }) => {
  const tab = await open(`<style>.shut { display: none } .night .star { display: none }</style>
    <textarea id="long">${'word '.repeat(60)}</textarea>
    <button id="pick" onclick="far.value = 150">Pick</button>
    <button id="show" onclick="sheet.className = ''">Show</button>
    <button id="dim" onclick="document.body.className = 'night'">Dim</button>
    ${repeat(5_100, (n) => `<p>Filler ${n}</p>`)}<p class="star">Star</p>
    <select id="far" aria-label="Size">${repeat(200, (n) => `<option value="${n}">Size ${n}`)}</select>
    <div id="sheet" class="shut">${repeat(200, (n) => `<button>Day ${n}</button>`)}</div>`)
  await tab.ok('press_key', { selector: '#long', key: 'End', modifiers: ['ctrl'] })
  expect((await tab.ok('type', { text: 'x' })).changes).toMatch(/^~ \[e\d+ textbox/)
  expect((await tab.ok('click', { selector: '#pick' })).changes).toContain('= "Size 150"')
  expect((await tab.ok('click', { selector: '#show' })).changes).toContain('button "Day 1"')
  expect((await tab.ok('click', { selector: '#dim' })).changes).toContain('not all of it was compared')
})

test('a write that the page does not show is told, with its status', async ({ open, site }) => {
  site.route('/api/save', (_request, response) => response.writeHead(201).end('{}'))
  site.route('/form', (_request, response) => response.writeHead(204).end())
  const save = `fetch('/api/save?token=1', { method: 'PUT' })`
  const tab = await open(`<button id="silent" onclick="${save}">Save</button>
    <button id="brief" onclick="out.append('Saving'); ${save}.then(() => out.replaceChildren())">Save</button>
    <button id="shown" onclick="${save}.then(() => out.append('Saved'))">Save</button>
    <button id="read" onclick="fetch('/api/save')">Load</button>
    <form method="post" action="/form"><button id="post">Send</button></form><p id="out"></p>`)
  const notesOf = async (selector) => (await tab.ok('click', { selector })).notes
  expect(await notesOf('#silent')).toEqual(['The page sent «PUT /api/save» (201).'])
  expect(await notesOf('#brief')).toEqual(['The page sent «PUT /api/save» (201).'])
  expect(await notesOf('#shown')).toBeUndefined()
  expect(await notesOf('#read')).toBeUndefined()
  expect(await notesOf('#post')).toEqual(['The page sent «POST /form» (204).'])
})

test('a form that the browser refuses is told, with the field and the reason', async ({ open }) => {
  const form = `<form onsubmit="return false"><input aria-label="Code" pattern="[A-Z]{3}" title="Three capitals" value="ab"
    oninput="checkValidity()"><button>Send</button></form>`
  const tab =
    await open(`<div id="plain">${form}</div><div id="host"><template shadowrootmode="closed">${form}</template></div>
    <form><input aria-label="Terms" required hidden><button id="blind">Send</button></form>`)
  const refusal = [expect.stringMatching(/refused to send the form.*textbox «Code».*format.*Three capitals/)]
  expect((await tab.ok('click', { selector: '#plain button' })).notes).toEqual(refusal)
  expect((await tab.ok('press_key', { key: 'Enter' })).notes).toEqual(refusal)
  expect((await tab.ok('type', { text: 'c' })).notes).toBeUndefined()
  expect((await tab.ok('click', { selector: '#host >>> button' })).notes).toEqual(refusal)
  expect((await tab.ok('click', { selector: '#blind' })).notes).toEqual([expect.stringContaining('«Terms»')])
  await tab.ok('fill', { selector: '#plain input', value: 'ABC' })
  expect((await tab.ok('click', { selector: '#plain button' })).notes).toBeUndefined()
})

test('an alert that comes and goes between calls is announced once, and one that was read is not', async ({
  open,
  site,
}) => {
  const [come, go] = [site.gate('/come'), site.gate('/go')]
  const tab = await open(`<button id="save" onclick="note.textContent = 'Draft kept'">Save</button>
    <button id="clear" onclick="note.textContent = ''">Clear</button><p id="note" role="status"></p><script>
    onload = () => setTimeout(async () => {
      await fetch('/come', { keepalive: true })
      const toast = document.body.appendChild(document.createElement('my-toast'))
      toast.attachShadow({ mode: 'open' }).innerHTML = '<p role="alert">Not saved</p>'
      setTimeout(saw, 200, 'came')
      await fetch('/go', { keepalive: true })
      toast.remove()
      setTimeout(saw, 200, 'went')
    })</script>`)
  await tab.ok('click', { selector: '#save' })
  expect((await tab.ok('click', { selector: '#clear' })).events).toBeUndefined()
  come.release()
  await site.untilSeen('came')
  go.release()
  await site.untilSeen('went')
  expect((await tab.ok('observe', { selector: '#save' })).events).toEqual([
    { kind: 'announced', text: '«Not saved» was shown, and has gone.', tabId: tab.id },
  ])
  expect((await tab.ok('inspect')).events).toBeUndefined()
})

test('every result has the new diagnostics once, and a preview is not verified while one is untold', async ({
  agent,
  site,
}) => {
  const breaks = site.gate('/break')
  const url = site.page(
    `<p>Shop</p><script>fetch('/break', { keepalive: true }).then(() => console.error('Build failed'))</script>`,
  )
  const { tabId } = await agent.ok('open_server', { url })
  const observe = () => agent.ok('observe', { tabId, selector: 'p' })
  const isVerified = async () => (await agent.tabs())[0].verified
  await observe()
  expect(await isVerified()).toBe(true)
  breaks.release()
  await expect.poll(isVerified).toBe(false)
  expect((await observe()).diagnostics).toEqual([{ level: 'error', text: 'Build failed' }])
  expect((await observe()).diagnostics).toBeUndefined()
  expect(await isVerified()).toBe(true)
})

test('a menu that a right click opens comes first among more changes than fit, with no warning', async ({ open }) => {
  const tab = await open(`<p id="file" oncontextmenu="menu.hidden = rows.hidden = false; return false">notes.txt</p>
    <div id="rows" hidden>${repeat(400, (n) => `<p>Row number ${n} of the list</p>`)}</div>
    <div id="menu" role="menu" hidden style="position: fixed; inset: 0 0 50%"><p role="menuitem">Rename</p></div>`)
  const { changes, notes } = await tab.ok('click', { selector: '#file', button: 'right' })
  expect(changes).toMatch(/^\+ [^\n]*menuitem "Rename".*more lines changed/s)
  expect(notes).toBeUndefined()
})

test('a toast with no role that comes and goes during the action is announced', async ({ open }) => {
  const tab = await open(`<button onclick="note.hidden = false; setTimeout(() => note.remove(), 300)">Save</button>
    <p id="note" class="toast" hidden>Saving failed…</p>`)
  const { events } = await tab.ok('click', { selector: 'button' })
  expect(events).toMatchObject([{ kind: 'announced', text: expect.stringContaining('Saving failed…') }])
})

test('a huge part that a class brings on screen in place of another is shown', async ({ open }) => {
  const tab = await open(`<style>.shut { display: none }</style>
    <button onclick="rendered.className = 'shut'; source.className = ''">Source</button>
    <div id="rendered">${repeat(2_600, (n) => `<p>Row ${n}</p>`)}</div>
    <div id="source" class="shut">${repeat(2_600, (n) => `<p>Line ${n}</p>`)}</div>`)
  expect((await tab.ok('click', { selector: 'button' })).changes).toMatch(/Line 1\n.*more changed/s)
})
