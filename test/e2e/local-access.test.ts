import { browserTest, expect, LOOPBACK_ALLOWED } from '../support/index.ts'
import { freshSecret, piecesIn } from '../support/secret.ts'
import { untrustedSite } from '../support/secure-site.ts'
import { expectBlocked } from '../support/sites.ts'

const test = browserTest({ config: { isolated: LOOPBACK_ALLOWED } })
const isolatedTest = browserTest({ isolated: true })

test('a stored user:password answers the HTTP sign-in of its own site alone, and is seen nowhere', async ({
  agent,
  newAgent,
  home,
  site,
}) => {
  const password = `${freshSecret()}:x`
  const expected = `Basic ${btoa(`ada:${password}`)}`
  site.route('/admin', ({ headers: { authorization } }, response) =>
    authorization === expected
      ? response.writeHead(200, { 'content-type': 'text/html' }).end(`Welcome ${authorization}`)
      : response.writeHead(401, { 'www-authenticate': 'Basic realm="x"', 'content-type': 'text/html' }).end('Who?'),
  )
  for (const [name, value] of Object.entries({ form: freshSecret(), old: 'ada:outdated', staging: `ada:${password}` }))
    await home.runWithInput(value, 'secret', 'set', name, '--site', 'shop.localhost')
  const isolated = await newAgent({ args: ['--isolated'] })
  for (const client of [agent, isolated]) {
    const opened = await client.ok('open', { url: site.url('/admin', { host: 'shop.localhost' }) })
    expect([opened.page.text, opened.notes.at(-1)]).toEqual([
      'Welcome Basic ••••',
      expect.stringContaining('"staging"'),
    ])
    expect(piecesIn(JSON.stringify(opened), password)).toEqual([])
  }
  const refused = await isolated.call('open', { url: site.url('/admin', { host: 'other.localhost' }) })
  expect([refused.status, refused.events[0].kind]).toEqual([401, 'prompt'])
  expect(site.requests.filter(({ host, headers }) => host.startsWith('other') && headers.authorization)).toEqual([])
})

isolatedTest('a self-signed certificate on loopback is accepted only by the setting', async ({ agent, home }) => {
  const url = await untrustedSite('Secure enough')
  expect((await agent.call('open', { url })).error.message).toMatch(/ERR_CERT.*isolated\.trustLocalCertificates/)
  await home.writeConfig({ isolated: { ...LOOPBACK_ALLOWED, trustLocalCertificates: true } })
  expect((await agent.ok('open', { url })).page.text).toBe('Secure enough')
})

isolatedTest(
  '--allow opens one site for one isolated conversation, with no settings',
  async ({ agent, home, site, newSite }) => {
    await home.writeConfig({})
    const url = site.page('Mine')
    const open = async (address, ...flags) => JSON.parse((await home.run('open', address, '--json', ...flags)).stdout)
    expect((await open(url, '--isolated', '--allow', site.url())).page.text).toBe('Mine')
    expectBlocked(await open((await newSite()).page('Not mine'), '--isolated'), 'isolated.allow')
    expectBlocked(await agent.call('open', { url }), 'isolated.allow')
    expect((await agent.call('open', { url, allow: ['localhost'] })).error.code).toBe('INVALID_ARGUMENT')
    expect((await open(url, '--allow', 'localhost')).error.message).toContain('--isolated')
    await home.run('end', '--isolated')
  },
)
