import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest()

const HELPERS = `<p id="out">Empty</p><script>
  const show = (text) => { out.textContent = text }
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
  const workerOf = (source) => new Worker(URL.createObjectURL(new Blob([source])))
</script>`

/** A button for each case, whose handler gets the case's name. */
function buttons(cases: Record<string, string>): string {
  const each = Object.entries(cases).map(
    ([name, code], index) =>
      `<button id="b${index}">${index}</button><script>b${index}.onclick = async () => { const name = ${JSON.stringify(name)}; ${code} }</script>`,
  )
  return HELPERS + each.join('')
}

async function clickEach(tab, cases: Record<string, string>) {
  const results = {}
  for (const [index, name] of Object.keys(cases).entries())
    results[name] = await tab.ok('click', { selector: `#b${index}` })
  return results
}

test('a click waits for the timers, workers and storage that it set off', async ({ open, site }) => {
  site.route('/data', (_request, response) => response.end('1'))
  site.route('/slow', (_request, response) => setTimeout(() => response.end('1'), 150))
  site.route('/news', (_request, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/event-stream' }).end('data: 1\n\n'), 150),
  )
  const cases = {
    'a chain of timers': 'await sleep(150); await sleep(150); show(name)',
    'a timer after an answer': `await (await fetch('/data')).json(); setTimeout(show, 200, name)`,
    'the same again': `await (await fetch('/data')).json(); setTimeout(show, 200, name)`,
    'an interval that runs once': 'const id = setInterval(() => { clearInterval(id); show(name) }, 200)',
    'a worker': 'echo.onmessage = ({ data }) => show(data); echo.postMessage(name)',
    'a worker that first sends a receipt': `polite.onmessage = ({ data }) => data && show(data); polite.postMessage(name)`,
    'a port that went to a worker': `const { port1, port2 } = new MessageChannel()
      port1.onmessage = ({ data }) => show(data); replier.postMessage(name, [port2])`,
    'a timer after a message': `const { port1, port2 } = new MessageChannel()
      port1.onmessage = () => setTimeout(show, 150, name); port2.postMessage(null)`,
    'a shared worker': 'common.port.onmessage = () => show(name); common.port.postMessage(1)',
    'a new worker': `workerOf('setTimeout(postMessage, 150, 1)').onmessage = () => show(name)`,
    'a request that may outlive the page': `await fetch('/slow', { method: 'POST', keepalive: true }); show(name)`,
    'a broadcast': 'radio.onmessage = () => show(name); radio.postMessage(1)',
    'an event stream': `const news = new EventSource('/news'); news.onmessage = () => { news.close(); show(name) }`,
    'a posted task': 'await scheduler.postTask(() => {}, { delay: 150 }); show(name)',
    'a view transition': 'document.startViewTransition(async () => { await sleep(100); show(name) })',
    'a smooth scroll': `document.body.style.height = '2000px'
      onscrollend = () => { onscrollend = null; show(name) }; scrollTo({ top: 40, behavior: 'smooth' })`,
    'a database': `const opening = indexedDB.open('shop')
      opening.onupgradeneeded = () => opening.result.createObjectStore('rows')
      opening.onsuccess = () => {
        const change = opening.result.transaction('rows', 'readwrite'), until = performance.now() + 150
        const put = () => { if (performance.now() < until) change.objectStore('rows').put(1, 1).onsuccess = put }
        put(); change.oncomplete = () => show(name)
      }`,
    'frames that change nothing': `const until = performance.now() + 200
      const step = () => performance.now() < until ? requestAnimationFrame(step) : show(name); step()`,
  }
  const tab = await open(`${buttons(cases)}<script>
    const echo = workerOf('onmessage = ({ data }) => setTimeout(postMessage, 200, data)')
    const polite = workerOf('onmessage = ({ data }) => { postMessage(""); setTimeout(postMessage, 150, data) }')
    const common = new SharedWorker(URL.createObjectURL(new Blob(['onconnect = ({ ports: [port] }) => { port.onmessage = () => setTimeout(() => port.postMessage(1), 150) }'])))
    const radio = new BroadcastChannel('radio')
    workerOf('self.radio = new BroadcastChannel("radio"); radio.onmessage = () => setTimeout(() => radio.postMessage(1), 150)')
    const replier = workerOf('onmessage = ({ data, ports }) => setTimeout(() => ports[0].postMessage(data), 150)')
  </script>`)
  for (const [name, { changes, pending }] of Object.entries<Record<string, string>>(await clickEach(tab, cases)))
    expect({ changes, pending }).toEqual({ changes: `~ ${name}`, pending: undefined })
})

test("a click waits for a WebSocket's answer", async ({ open, site }) => {
  site.acceptSockets().on('connection', (socket) => {
    socket.send('Connected')
    socket.on('message', (data) => setTimeout(() => socket.send(`${data} is paid`), 200))
  })
  const tab = await open(`${HELPERS}<button onclick="socket.send('Bill 7')">Pay</button><script>
    const socket = new WebSocket('ws://' + location.host); socket.onmessage = ({ data }) => show(data)</script>`)
  await tab.ok('wait_for', { text: 'Connected' })
  expect((await tab.ok('click', { selector: 'button' })).changes).toBe('~ Bill 7 is paid')
})

test('a status line that says "Busy" shows that a socket has more to say', async ({ open, site }) => {
  const sockets = site.acceptSockets().on('connection', (socket) => {
    socket.on('message', (data) => {
      socket.send('Engine | Busy')
      if (`${data}` === 'short') setTimeout(() => socket.send('Engine | Idle'), 200)
    })
  })
  const tab = await open(`${HELPERS}<button id="short">Short</button><button id="long">Long</button><script>
    const socket = new WebSocket('ws://' + location.host); socket.onmessage = ({ data }) => show(data)
    onclick = ({ target }) => socket.send(target.id)</script>`)
  // With this, the line changes three times in a row, as a clock does.
  const socket = await until('the socket', () => [...sockets.clients][0])
  socket.send('Engine | Ready')
  await tab.ok('wait_for', { text: 'Ready' })
  expect((await tab.ok('click', { selector: '#short' })).changes).toBe('~ Engine | Idle')
  expect((await tab.ok('click', { selector: '#long' })).pending).toBe('a message from its server')
})

test('typing, a hover and a reload wait for their timers, also in a shadow root', async ({ open }) => {
  const tab = await open(`${HELPERS}<div id="host"></div><p id="menu">File</p><ul id="rows"></ul><script>
    const field = host.attachShadow({ mode: 'open' }).appendChild(document.createElement('input'))
    field.ariaLabel = 'Search'
    let timer
    field.oninput = () => { clearTimeout(timer); timer = setTimeout(() => show('Found ' + field.value), 300) }
    menu.onmouseenter = () => setTimeout(show, 400, 'Export')
    setTimeout(() => { rows.innerHTML = '<li>Row one' }, 400)
  </script>`)
  expect((await tab.ok('reload')).page.text).toContain('Row one')
  expect((await tab.ok('type', { selector: '#host >>> input', text: 'ab' })).changes).toContain('Found ab')
  expect((await tab.ok('fill', { selector: '#host >>> input', value: 'cd' })).changes).toContain('Found cd')
  expect((await tab.ok('hover', { selector: '#menu' })).changes).toBe('~ Export')
})

test("a script's animation is read at rest", async ({ open }) => {
  const tab = await open(`<script src="/node_modules/jquery/dist/jquery.min.js"></script>
    <button onclick="$('#one').slideUp(300, () => $('#two').slideDown(500, () => $('#two').append(' in full')))">Next</button>
    <p id="one">First part</p><p id="two" style="display: none">Second part</p>`)
  const { changes, settled } = await tab.ok('click', { selector: 'button' })
  expect([changes, settled]).toEqual(['+ Second part in full\n- First part', undefined])
})

test('what is too far off to wait for is named', async ({ open }) => {
  const cases = {
    timer: 'setTimeout(show, 4500, name)',
    'timer due': `show('Loading…'); setTimeout(show, 9000, name)`,
    'due in': `show('Bitte warten'); event.target.disabled = true; await sleep(4000)`,
    'a timer': `show('Thanks'); await sleep(2900)`,
    'timer due in': `show('Thanks again'); setTimeout(() => show(name), 2900)`,
    worker: `workerOf('').postMessage(name)`,
    repeats: `let done = 0; window.bar = setInterval(() => show(++done + '%'), 200)`,
    animation: `clearInterval(bar); out.animate({ opacity: [0.5, 1] }, 3000)`,
  }
  const results = await clickEach(await open(buttons(cases)), cases)
  for (const [name, result] of Object.entries(results))
    expect(result).toMatchObject({ settled: false, pending: expect.stringContaining(name) })
})

test("a page's own timers, and long ones that only tidy up, raise no warning", async ({ open, site }) => {
  site.route('/poll', (_request, response) => response.end('1'))
  const cases = {
    nothing: '',
    'a session timeout': 'setTimeout(show, 60_000, name)',
    'a toast': `const toast = document.body.appendChild(document.createElement('p'))
      toast.role = 'status'; toast.append(name); setTimeout(() => dismiss(toast), 2000)`,
    statistics: `show(name); setTimeout(() => navigator.sendBeacon('/poll'), 1500)`,
    'a blinking caret': `show(name); setInterval(() => { caret.style.opacity = caret.style.opacity ? '' : 0.5 }, 500)`,
  }
  const tab = await open(`${buttons(cases)}<p id="clock"></p><p id="caret">|</p><script>
    const dismiss = (toast) => toast.remove()
    let idle
    const stay = () => { clearTimeout(idle); idle = setTimeout(() => { window.isIdle = true }, 4000) }
    stay(); addEventListener('click', stay)
    ;(function tick() { clock.dataset.now = Date.now(); setTimeout(tick, 100) })()
    ;(async () => { for (;;) { await (await fetch('/poll')).text(); await sleep(150) } })()
    const echo = workerOf('onmessage = () => postMessage(1)'); setInterval(() => echo.postMessage(1), 120)
  </script>`)
  const results = { opened: tab.opened, ...(await clickEach(tab, cases)) }
  for (const [name, { pending }] of Object.entries<Record<string, string>>(results))
    expect(pending, name).toBeUndefined()
})

test("a tooltip that a click's pointer has set off is named", async ({ open }) => {
  const tab = await open(`${HELPERS}<button onmouseenter="setTimeout(show, 1400, 'Saves the file')">Save</button>`)
  expect((await tab.ok('click', { selector: 'button' })).pending).toContain("such as a tooltip's")
})

test('an app that keeps loading its parts is given longer to start', async ({ open, site }) => {
  for (let part = 0; part < 8; part++)
    site.route(`/part-${part}`, (_request, response) => setTimeout(() => response.end('1'), 330))
  const { opened } = await open(`${HELPERS}<script>onload = async () => {
    for (let part = 0; part < 8; part++) await (await fetch('/part-' + part)).text()
    show('Ready')
  }</script>`)
  expect([opened.page.text, opened.settled]).toEqual(['Ready', undefined])
})

test.for(['setTimeout', 'requestIdleCallback'])(
  'work that goes on in many steps of %s is waited for',
  async (schedule, { open }) => {
    const tab = await open(`<button onclick="work('Opened', 900)">Open</button><p id=out></p><script>
    const work = (outcome, ms, until = performance.now() + ms) =>
      performance.now() < until ? ${schedule}(() => work(outcome, ms, until)) : (out.textContent = outcome)
    work('Started', 600)</script>`)
    expect(tab.opened.page.text).toContain('Started')
    expect((await tab.ok('click', { selector: 'button' })).changes).toContain('Opened')
  },
)

test('a timer that showed nothing is named once, and not again after a reload', async ({ open, site }) => {
  const tab = await open(`<button onclick="setTimeout(rest, 900)">Go</button>
    <script>const rest = () => later(), later = () => setTimeout(saw, 600, 'rested')</script>`)
  expect((await tab.ok('click', { selector: 'button' })).pending).toContain('a timer')
  await site.untilSeen('rested')
  await tab.ok('reload')
  expect((await tab.ok('click', { selector: 'button' })).pending).toBeUndefined()
})

test('what the page does as it comes to lie under the resting pointer is waited for or named', async ({ open }) => {
  const page = (onEnter) => `${HELPERS}<style>button { position: fixed; left: 100px; top: 100px }</style>
    <button id="next" onmouseenter="${onEnter}" hidden>Next</button>
    <button id="first" onclick="this.hidden = true; next.hidden = false; show('Second step')">First</button>`

  const soon = await open(page("setTimeout(() => show('Tooltip'), 100)"))
  expect((await soon.ok('click', { selector: '#first' })).changes).toContain('Tooltip')
  const late = await open(page('setTimeout(() => next.click(), 1200)'))
  expect((await late.ok('click', { selector: '#first' })).pending).toContain("such as a tooltip's")
})

test('a smooth scroll is followed to its end, where the page hears what lies under the pointer', async ({ open }) => {
  const rows = Array.from({ length: 200 }, (_, index) => `<p id="r${index}" style="margin: 0">Row ${index}</p>`)
  const tab = await open(`<style>html { scroll-behavior: smooth } #out { position: fixed; top: 0; right: 0 }</style>
    ${HELPERS}<main onpointerover="setTimeout(() => show('Tip ' + scrollY), 50)">${rows.join('')}</main>
    <script>r3.onclick = () => { r3.append('!'); r150.scrollIntoView() }</script>`)
  const tipAfter = async (tool: string, args: object) => {
    const { changes, settled } = await tab.ok(tool, args)
    expect(settled).toBeUndefined()
    return Number(/Tip (\d+)/.exec(changes)?.[1])
  }

  await tab.ok('hover', { selector: '#r3' })
  const byScript = await tipAfter('click', { selector: '#r3' })
  expect(byScript).toBeGreaterThan(2_000)
  for (let presses = 1; presses <= 6; presses++)
    expect(await tipAfter('press_key', { key: 'ArrowUp' })).toBe(byScript - 40 * presses)
})

test('a tooltip is waited for when scrolling to the target has put it under the resting pointer', async ({ open }) => {
  const button = (name) =>
    `<button id="${name}" style="display: block; margin: 2000px 0; width: 99px"
      onpointerenter="setTimeout(show, 300, 'Tip of ${name}')">Go</button>`
  const tab = await open(`${HELPERS}${button('one')}${button('two')}`)
  expect((await tab.ok('click', { selector: '#one' })).changes).toBe('~ Tip of one')
  expect((await tab.ok('click', { selector: '#two' })).changes).toBe('~ Tip of two')
})

test('a marquee that scrolls for ever is not waited for, and no field name traps the probe', async ({ open }) => {
  const tab = await open(`${HELPERS}<div id="band" style="overflow: hidden; scroll-behavior: smooth">
    <p style="width: 90000px">News</p></div>
    <form><input name="parentElement"><button type="button" onclick="scrollIntoView(); show('Done')">Go</button></form>
    <script>(function move() { band.scrollBy(1, 0); requestAnimationFrame(move) })()</script>`)
  const { changes, settled } = await tab.ok('click', { selector: 'button' })
  expect([tab.opened.settled, changes, settled]).toEqual([undefined, '~ Done', undefined])
})
