import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { newCertificate } from '../support/secure-site.ts'
import { chat, startModel } from './support/model-chat.ts'

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return server.address().port
}

/** A model under a company's certificate, and a proxy that leads every name to it. */
async function company() {
  const [model, pem] = [await startModel(), await newCertificate('DNS:models.test,IP:127.0.0.1')]
  model.otherwise = 'Done'
  const port = await listen(createSecureServer({ key: pem, cert: pem }, (...exchange) => model.handle(...exchange)))
  const tunnels = []
  const proxy = createServer().on('connect', ({ url, headers }, client) => {
    tunnels.push([url, headers['proxy-authorization']])
    client.write('HTTP/1.1 200 OK\r\n\r\n')
    const server = connect(port, '127.0.0.1')
    for (const socket of [client, server]) socket.on('error', () => {})
    client.pipe(server).pipe(client)
  })
  const folder = await mkdtemp(join(tmpdir(), 'tabreins-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  await writeFile(join(folder, 'ca.pem'), pem)
  for (const name of ['no_proxy', 'NO_PROXY', 'https_proxy']) vi.stubEnv(name, undefined)
  onTestFinished(() => void vi.unstubAllEnvs())
  return {
    model,
    port,
    tunnels,
    proxy: `http://ada:pass@127.0.0.1:${await listen(proxy)}`,
    caFile: join(folder, 'ca.pem'),
  }
}

const HOSTED = { baseUrl: 'https://models.test/v1', model: 'm', apiKey: 'made-up-key' }

test("a model is reached through a proxy, under a company's certificate", async () => {
  const { model, tunnels, proxy, caFile } = await company()
  await expect(chat(HOSTED, { network: { proxy } }).send()).rejects.toThrow(/not trusted.*chat\.caFile/)
  expect(model.requests).toEqual([])
  await chat(HOSTED, { network: { proxy, caFile } }).send()
  expect(model.requests[0].headers).toMatchObject({ host: 'models.test', authorization: 'Bearer made-up-key' })
  expect(tunnels.at(-1)).toEqual(['models.test:443', `Basic ${btoa('ada:pass')}`])
})

test('HTTPS_PROXY serves where the settings name no proxy', async () => {
  const { tunnels, proxy, caFile } = await company()
  vi.stubEnv('HTTPS_PROXY', proxy)
  await chat(HOSTED, { network: { caFile } }).send()
  expect(tunnels).toHaveLength(1)
})

test('a server on this machine is reached without the proxy', async () => {
  const { model, port, tunnels, proxy, caFile } = await company()
  await chat({ baseUrl: `https://127.0.0.1:${port}/v1`, model: 'm' }, { network: { proxy, caFile } }).send()
  await chat(model.settings(), { network: { proxy } }).send()
  expect([model.requests.length, tunnels]).toEqual([2, []])
})

test('a missing certificate file is named', () => {
  expect(() => chat(HOSTED, { network: { caFile: '/no/such.pem' } })).toThrow(/chat\.caFile.*no\/such\.pem/)
})
