import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { browserTest, expect, LOOPBACK_ALLOWED } from '../support/index.ts'
import { preview } from '../support/preview.ts'
import { freshSecret, piecesIn } from '../support/secret.ts'
import { expectBlocked } from '../support/sites.ts'

const test = browserTest({ config: { isolated: LOOPBACK_ALLOWED } })

function signInPage(site, cookie, token) {
  const headers = { 'set-cookie': [`sid=${cookie}; HttpOnly; Path=/`, 'narrow=1; Path=/api'] }
  return site.page(
    `<script>localStorage.authToken = '${token}'; localStorage.theme = 'dark'; sessionStorage.step = '2'; indexedDB.open('drafts').onsuccess = ({ target }) => { target.result.close(); saw('stored') }</script>`,
    { headers },
  )
}

test('storage lists and sets without showing credentials, and warns before it clears shared cookies', async ({
  agent,
  site,
  newSite,
  home,
}) => {
  const [cookie, token, other] = [freshSecret(), freshSecret(), await newSite()]
  const neighbour = await preview(agent, other.page("<script>localStorage.kept = 'yes'</script>"))
  const tab = await preview(agent, signInPage(site, cookie, token))
  await site.untilSeen('stored')
  await tab.ok('storage', { action: 'set', name: 'flags', value: { beta: true } })
  const list = async (of = tab) => (await of.ok('storage', { action: 'list' })).text.split('\n').sort()
  const all = [
    'IndexedDB drafts',
    'cookie narrow path /api',
    'cookie sid HttpOnly',
    'localStorage authToken = ••••',
    'localStorage flags = {"beta":true}',
    'localStorage theme = dark',
    'sessionStorage step = 2',
  ]
  expect(await list()).toEqual(all)
  const warned = await tab.call('storage', { action: 'clear' })
  expect(warned).toMatchObject({
    dispatched: false,
    error: { code: 'NEEDS_CONFIRMATION', message: expect.stringContaining('shared by all its ports') },
  })
  expect(await list()).toEqual(all)
  await tab.ok('storage', { action: 'clear' })
  expect([await list(), await list(neighbour)]).toEqual([['nothing stored'], ['localStorage kept = yes']])
  await home.writeConfig({ sites: { look: ['localhost'] } })
  await expect
    .poll(async () => (await neighbour.call('storage', { action: 'set', name: 'a', value: '' })).error?.code)
    .toBe('BLOCKED_BY_POLICY')
  expectBlocked(await neighbour.call('storage', { action: 'clear', name: 'kept' }), 'sites.look')
})

test('a saved sign-in goes to an isolated conversation in a private file, and no result shows it', async ({
  agent,
  newAgent,
  site,
  newSite,
  home,
}) => {
  const [cookie, token] = [freshSecret(), freshSecret()]
  const tab = await preview(agent, signInPage(site, cookie, token))
  await site.untilSeen('stored')
  const results = [await tab.ok('storage', { action: 'save', name: 'Admin' })]
  const file = join(home.path, 'sign-ins', 'sign-in.admin.keystore')
  expect([(await stat(file)).mode & 0o777, JSON.parse(await readFile(file, 'utf8')).version]).toEqual([0o600, 1])
  expect((await tab.call('storage', { action: 'save', name: '../up' })).error.code).toBe('INVALID_ARGUMENT')

  const isolated = await newAgent({ args: ['--isolated'] })
  const stranger = await isolated.open((await newSite()).page('Other app'))
  expect((await stranger.call('storage', { action: 'load', name: 'admin' })).error.code).toBe('URL_REFUSED')
  const fresh = await isolated.open(
    site.page('<script>document.write(localStorage.authToken + " " + sessionStorage.step)</script>', {
      path: '/account',
    }),
  )
  expect((await fresh.call('storage', { action: 'load', name: 'user' })).error.message).toContain('There are: admin')
  results.push(await fresh.ok('storage', { action: 'load', name: 'admin' }), await fresh.ok('reload'))
  expect(results.at(-1).page.text).toBe('•••• 2')
  expect(site.requestsTo('/account').map(({ headers }) => headers.cookie)).toEqual([undefined, `sid=${cookie}`])
  await fresh.ok('storage', { action: 'clear' })
  for (const secret of [cookie, token])
    expect(piecesIn(JSON.stringify([results, await home.history()]), secret)).toEqual([])
})
