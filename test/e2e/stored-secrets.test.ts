import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { codeFromSeed } from '../../host/secrets/one-time-codes.ts'
import { browserTest, expect } from '../support/index.ts'
import { Panel } from '../support/panel.ts'
import { shoot } from '../support/picture.ts'
import { freshSecret, piecesIn } from '../support/secret.ts'
import { expectBlocked } from '../support/sites.ts'

const test = browserTest()

const host = 'shop.localhost'
const SEED = 'JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP'

test('a stored password goes into a password field of its own site alone, and is seen nowhere', async ({
  agent,
  home,
  site,
}) => {
  const secret = freshSecret()
  expect((await home.runWithInput(`${secret}\n`, 'secret', 'set', 'shop', '--site', host)).code).toBe(0)
  const field =
    '<input type="password" id="pass" aria-label="Password" oninput="saw(this.value); echo.textContent = this.value; console.error(this.value)">'
  const tab = await agent.open(
    site.page(
      `<input id="user" oninput="saw(this.value)"><input id="card" autocomplete="cc-number" oninput="saw(this.value)">${field}
      <input id="cvv" type="password" aria-label="CVV" oninput="saw(this.value)">
      <button onclick="pass.type = 'text'; echo.hidden = true">Show</button><p id="echo"></p>
      <iframe src="${site.page(field, { host: 'ads.localhost' })}"></iframe><iframe sandbox="allow-scripts" src="${site.page(field, { host })}"></iframe>`,
      { host },
    ),
  )
  expect(tab.opened.notes).toEqual([expect.stringContaining('"shop"')])
  const framed = tab.opened.page.controls.filter(({ frameId }) => frameId).map(({ ref }) => ref)
  expect(framed).toHaveLength(2)
  for (const selector of ['#user', '#card', '#cvv', ...framed])
    expectBlocked(await tab.call('fill', { selector, secret: 'shop' }), 'secret')
  expect((await tab.call('fill', { selector: '#pass', secret })).error.message).toContain('"shop"')
  expect(await site.seen()).toEqual([])

  const results = [
    await tab.ok('batch', { steps: [{ tool: 'fill', selector: '#pass', secret: 'shop' }] }),
    await tab.ok('read'),
    await tab.ok('logs'),
  ]
  expect(await site.seen()).toEqual([secret])
  const dotted = await shoot(tab, { selector: '#pass' })
  results.push(await tab.ok('click', { selector: 'button' }))
  await tab.ok('click', { selector: '#pass' })
  expect((await shoot(tab, { selector: '#pass' })).png).toEqual(dotted.png)
  expect((await tab.ok('observe', { selector: '#pass[style]' })).observed.matched).toBe(false)

  const journal = await readdir(join(home.path, 'journal'))
  const files = await Promise.all(
    ['host.log', ...journal.map((name) => `journal/${name}`)].map((path) =>
      readFile(join(home.path, path), 'utf8').catch(() => ''),
    ),
  )
  expect(piecesIn(JSON.stringify([results, files, await home.run('secret', 'list')]), secret)).toEqual([])
})

test('a code that a widget draws in boxes of its own is covered in a screenshot', async ({ agent, home, site }) => {
  await home.runWithInput(SEED, 'secret', 'set', 'code', '--site', host, '--totp')
  const tab = await agent.open(
    site.page(
      `<div id="widget" style="position: relative; width: 200px; height: 40px"><b id="boxes" style="color: #ff0000; font-size: 30px"></b>
      <input autocomplete="one-time-code" style="position: absolute; inset: 0; color: transparent; background: none" oninput="boxes.textContent = [...this.value].join(' ')"></div>`,
      { host },
    ),
  )
  await tab.ok('fill', { selector: 'input', secret: 'code' })
  const { picture } = await shoot(tab)
  expect(() => picture.find('ff0000')).toThrow('no pixel')
  expect((await tab.ok('observe', { selector: 'b' })).observed.text).not.toBe('')
})

test('the panel stores a seed, whose code goes into a field or a row of boxes', async ({ agent, home, site, user }) => {
  const panel = new Panel(await user.openPanel())
  await panel.press('Settings')
  await panel.press('One-time codes', 'radio')
  await panel.page.type('[aria-label="Secret\'s name"]', 'code')
  await panel.page.type('[aria-label="Secret\'s site"]', host)
  await panel.page.type('[aria-label="Secret\'s value"]', `${SEED}\n`)
  await panel.shows(`codes · ${host}`)
  const box =
    '<input maxlength="1" autocomplete="one-time-code" oninput="this.nextSibling ? this.nextSibling.focus() : saw([...row.children].map((box) => box.value).join(\'\'))">'
  const tab = await agent.open(
    site.page(
      `<label>Verification code <input id="code" oninput="saw(this.value)"></label><p id="row">${box.repeat(6)}</p>`,
      { host },
    ),
  )

  const valid = [await codeFromSeed(SEED)]
  const results = [
    await tab.ok('fill', { selector: '#code', secret: 'code' }),
    await tab.ok('fill', { selector: '#row :first-child', secret: 'code' }),
  ]
  valid.push(await codeFromSeed(SEED))
  const seen = await site.seen()
  expect(seen).toEqual([expect.toBeOneOf(valid), expect.toBeOneOf(valid)])
  expect(JSON.stringify(results)).not.toMatch(new RegExp(`${seen.join('|')}|= \\\\"\\d`))

  await panel.press('Remove the secret code')
  await panel.press('Remove for good')
  await expect.poll(async () => (await home.run('secret', 'list')).stdout).toContain('No secrets')
})
