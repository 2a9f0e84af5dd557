import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest()

/** `changed()` names the functions that are no longer the ones that the page began with. */
const FUNCTIONS = `<button>Go</button><script>
  const present = () => ({ open, fetch, setTimeout, requestAnimationFrame, listen: EventTarget.prototype.addEventListener,
    attachShadow: Element.prototype.attachShadow, request: XMLHttpRequest.prototype.open, click: HTMLElement.prototype.click })
  const own = present()
  window.changed = () => Object.keys(own).filter((name) => present()[name] !== own[name])
</script>`

async function handOver({ agent, user }, url, beside) {
  await user.dragIntoGroup(url, beside.url)
  const { tabId } = await until('the agent to have the tab', async () =>
    (await agent.tabs()).find((tab) => tab.url === url),
  )
  return (tool, args = {}) => agent.ok(tool, { tabId, ...args })
}

async function takeBack(user, url) {
  await user.dragOutOfGroup(url)
  await expect.poll(() => user.isDebugged(url)).toBe(false)
}

/** Calls a global function of the page's, without attaching a debugger. */
async function callInPage(user, url, name) {
  const { id } = await user.tab(url)
  return user.evaluate(
    async (tabId, name) => {
      const injection = { target: { tabId }, world: 'MAIN', func: (name) => window[name](), args: [name] }
      return (await chrome.scripting.executeScript(injection))[0].result
    },
    id,
    name,
  )
}

test('what the user types in a tab that they took back is not reported', async ({ open, user }) => {
  const [tab] = [await open('<input>'), await open('Kept')]
  await tab.ok('click', { selector: 'input' })
  await takeBack(user, tab.url)
  await user.evaluate(() => {
    globalThis.heard = []
    chrome.runtime.onMessage.addListener((message) => void globalThis.heard.push(message.kind))
  })

  await user.select(tab.url)
  const page = await user.page(tab.url)
  await page.type('input', 'mine')
  // Messages arrive in order, so once this one is there, any about the typing would be too.
  await user.evaluate(
    (tabId) =>
      chrome.scripting.executeScript({
        target: { tabId },
        func: () => void chrome.runtime.sendMessage({ kind: 'last' }),
      }),
    (await user.tab(tab.url)).id,
  )

  await expect.poll(() => user.evaluate(() => globalThis.heard)).toContain('last')
  expect(await page.$eval('input', (input) => input.value)).toBe('mine')
  expect(await user.evaluate(() => globalThis.heard)).toEqual(['last'])
})

test('a page has its own functions again each time that its tab is taken back', async ({ agent, open, site, user }) => {
  const [beside, { url }] = [await open('Beside'), await user.open(site.page(FUNCTIONS))]
  for (let round = 0; round < 2; round++) {
    const ok = await handOver({ agent, user }, url, beside)
    await ok('click', { selector: 'button' })
    expect(await callInPage(user, url, 'changed')).toHaveLength(8)

    await takeBack(user, url)

    await expect.poll(() => callInPage(user, url, 'changed')).toEqual([])
  }
})

test('a page that was rewritten with document.open() has its own functions again', async ({
  agent,
  open,
  site,
  user,
}) => {
  const rewrite = `<script>function rewrite() { document.open(); document.write('New'); document.close() }</script>`
  const [beside, { url }] = [await open('Beside'), await user.open(site.page(FUNCTIONS + rewrite))]
  const ok = await handOver({ agent, user }, url, beside)
  await ok('click', { selector: 'button' })
  await callInPage(user, url, 'rewrite')
  expect((await ok('read')).text).toBe('New')

  await takeBack(user, url)

  await expect.poll(() => callInPage(user, url, 'changed')).toEqual([])
})

test('a wrapper that the page put over ours stays, and still works after the release', async ({ open, site, user }) => {
  const [tab] = [
    await open(`${FUNCTIONS}<script>
      const inner = fetch
      window.fetch = (...args) => (saw('wrapper'), inner(...args))
      window.load = async () => (await fetch(location.href)).status
    </script>`),
    await open('Kept'),
  ]
  await takeBack(user, tab.url)

  // This page began with our wrappers in place, so it sees a change when they go.
  await expect.poll(() => callInPage(user, tab.url, 'changed')).toHaveLength(8)
  expect(await callInPage(user, tab.url, 'load')).toBe(200)
  expect(await site.seen()).toEqual(['wrapper'])
})

test('changes in a shadow root are waited for after a second hand-over', async ({ agent, open, user }) => {
  const tab = await open(`<div id="host"><template shadowrootmode="open"><p>Ready</p></template></div>
    <button onclick="count(1)">Count</button>
    <script>function count(step) {
      host.shadowRoot.firstChild.textContent = 'Step ' + step
      if (step < 20) requestAnimationFrame(() => count(step + 1))
    }</script>`)
  const beside = await open('Beside')
  await takeBack(user, tab.url)
  const ok = await handOver({ agent, user }, tab.url, beside)
  const { page } = await ok('inspect')

  expect((await ok('click', { selector: 'button' })).changes).toContain('Step 20')
  expect(page.controls[0].ref).not.toBe(tab.opened.page.controls[0].ref)
})

test("a restart of the worker keeps refs, the user's edits and a password that was shown", async ({
  agent,
  chromium,
  open,
  user,
}) => {
  const tab = await open(`<input id="note" aria-label="Note"><input id="word" type="password" value="kept-4-later">
    <button onclick="word.type = 'text'">Show</button>`)
  const { ref } = tab.opened.page.controls.at(-1)
  await tab.ok('click', { selector: ref })
  await user.select(tab.url)
  await (await user.page(tab.url)).type('#note', 'mine')

  await chromium.restartWorker()
  await agent.connected()

  expect((await tab.ok('observe', { selector: ref })).observed.text).toBe('Show')
  expect((await tab.ok('observe', { selector: '#word' })).observed.value).toBe('••••')
  expect((await tab.call('reload')).error?.code).toBe('UNSAVED_CHANGES')
})

test('a page that returns from the back-forward cache learns that the user has taken over', async ({
  open,
  site,
  user,
}) => {
  const next = site.page('<button onclick="history.back()">Back</button>')
  const tab = await open(`<a href="${next}">Next</a><script>
    onpageshow = ({ persisted }) => saw(persisted)
    function isStopped() {
      let event
      addEventListener('click', (click) => (event = click), { once: true })
      Object.assign(document.querySelector('a'), { target: '_blank' }).click()
      return event.defaultPrevented
    }
  </script>`)
  await tab.ok('click', { selector: 'a' })
  await user.select(next)

  await (await user.page(next)).click('button')

  await site.untilSeen(true)
  await expect.poll(() => callInPage(user, tab.url, 'isStopped')).toBe(false)
})
