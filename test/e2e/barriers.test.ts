import { browserTest, expect, Tab } from '../support/index.ts'
import { untrustedSite } from '../support/secure-site.ts'

const test = browserTest({ headed: true })

const failed = (named) => ({ code: 'NAVIGATION_FAILED', message: expect.stringMatching(`${named}.*ask_user`) })

/** Opens the address in a new tab and by a link, and leaves it by `open` and by `go`. */
async function meetAndLeave({ agent, site }, url, named) {
  const opened = await agent.call('open', { url })
  expect(opened).toMatchObject({ error: failed(named), tabId: expect.any(String) })
  const tab = new Tab(agent, opened)
  for (const tool of ['inspect', 'screenshot']) expect((await tab.call(tool)).error, tool).toEqual(failed(named))

  await tab.ok('open', { url: site.page(`<a href="${url}">On</a><button onclick="saw('pressed')">Press</button>`) })
  expect((await tab.call('click', { selector: 'a' })).error).toEqual(failed(named))
  const back = await tab.ok('go', { to: 'back' })
  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['pressed'])
  return { tab, back }
}

test('a certificate warning is named and keeps its tab, which works once the user has gone past', async ({
  agent,
  site,
  user,
}) => {
  const url = await untrustedSite('<button onclick="this.textContent = `Pressed`">Press</button>')
  const { tab } = await meetAndLeave({ agent, site }, url, 'certificate warning')

  await tab.call('open', { url })
  await user.select(url)
  const page = await user.page(url)
  await page.click('#details-button')
  await page.click('#proceed-link')

  await tab.ok('wait_for', { text: 'Press' })
  expect((await tab.ok('click', { selector: 'button' })).page.text).toContain('Pressed')
})

test("the browser's own sign-in is named, for a page and for a request", async ({ agent, open, site }) => {
  const url = site.route('/private', (_request, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="staff"' }).end('Denied'),
  )
  const { back } = await meetAndLeave({ agent, site }, url, 'HTTP sign-in')
  expect(back.status, 'the page before has nothing to do with that answer').not.toBe(401)

  const tab = await open(`<button onclick="fetch('/private')">Load</button>`)
  expect((await tab.ok('click', { selector: 'button' })).events).toEqual([
    { kind: 'prompt', text: expect.stringMatching(/HTTP sign-in.*ask_user/), tabId: tab.id },
  ])
})
