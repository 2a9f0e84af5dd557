import { once } from 'node:events'
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { FilePreviews } from '../../host/workspace/preview/file-previews.ts'
import { check } from './support/property.ts'
import { scratchFolder } from './support/scratch.ts'

const PAGE = Buffer.from('<meta charset="latin1">\r\nGrüße', 'latin1')
const KEYS = ['server.key', 'CERT.PEM', 'id_ed25519', 'old.pem.bak', 'tls.key~', 'prod.env']

async function start() {
  const outer = scratchFolder()
  const project = join(outer, 'project')
  for (const folder of ['docs', '.git']) mkdirSync(join(project, folder), { recursive: true })
  for (const name of ['../outside.html', '.env', '.git/page.html', ...KEYS])
    writeFileSync(join(project, name), 'SECRET')
  for (const name of ['index.html', 'docs/index.html', 'jquery.key.js']) writeFileSync(join(project, name), PAGE)
  const links = { 'out.html': '../outside.html', up: '..', 'env.html': '.env', 'key.html': 'server.key', in: 'docs' }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(project, name))
  const previews = new FilePreviews({ id: 'one', label: 'test', project })
  onTestFinished(() => previews.revoke())
  expect(previews.origins).toEqual([])
  const { host, port } = new URL(await previews.urlOf('index.html'))
  // The path goes out as it is written, which fetch would not allow.
  const get = async (path: string, headers = {}, method = 'GET') => {
    const sent = request({ host: '127.0.0.1', port, path, method, headers: { host, ...headers } }).end()
    const [response] = await once(sent, 'response')
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) }
  }
  return { previews, project, host, port, get }
}

test('files go out byte for byte, with no charset, CORS or referrer', async () => {
  const { get } = await start()
  for (const path of ['/', '/index.html?v=2', '/in/', '/jquery.key.js']) expect((await get(path)).body).toEqual(PAGE)
  const { headers } = await get('/', { origin: 'http://localhost:1' })
  expect(headers).toMatchObject({ 'content-type': 'text/html', 'referrer-policy': 'no-referrer' })
  expect(headers['access-control-allow-origin']).toBeUndefined()
  expect((await get('/docs?a')).headers.location).toMatch(/\/docs\/\?a$/)
  expect(await get('/', { range: 'bytes=1-4' })).toMatchObject({ status: 206, body: Buffer.from('meta') })
  expect((await get('/', {}, 'PUT')).status).toBe(405)
})

test('only its own name is answered, and only until it is revoked', async () => {
  const [{ get, previews, host, port }, other] = [await start(), await start()]
  for (const wrong of [`localhost:${port}`, `x${host}`, other.host.replace(other.port, port)])
    expect((await get('/', { host: wrong })).status).toBe(403)
  expect(previews.origins).toEqual([`http://${host}`])
  previews.revoke()
  expect(previews.origins).toEqual([])
  await expect(get('/')).rejects.toThrow()
})

test('nothing outside, no dotfile and no key is served in any spelling', async () => {
  const { get } = await start()
  const steps = ['', '.', '..', '%2e%2e', '..%2f', '..%5c', '%252e%252e', 'docs', 'up', 'up/project', '%00', '%']
  const ends = ['outside.html', 'out.html', '.env', '%2Eenv', 'env.html', '.git/page.html', 'key.html', ...KEYS]
  for (const end of [...ends, 'server%2Ekey', 'server.key%2F.', 'server.key%2Fx%2F..', 'up/outside.html'])
    expect((await get(`/${end}`)).status, end).toBe(404)
  const paths = fc.tuple(fc.array(fc.constantFrom(...steps), { maxLength: 4 }), fc.constantFrom(...ends))
  await check(
    fc.asyncProperty(paths, async ([way, end]) => {
      expect((await get(`/${[...way, end].join('/')}`)).status).toBe(404)
    }),
  )
})

test('open_file takes a page of the project, however it is named, and nothing else', async () => {
  const { previews, project, host } = await start()
  const absolute = join(project, 'docs', 'index.html')
  for (const path of ['./docs/index.html', 'docs/../docs/index.html', absolute, pathToFileURL(absolute).href])
    expect(await previews.urlOf(path)).toBe(`http://${host}/docs/index.html`)
  const refused = ['../outside.html', 'out.html', 'env.html', 'key.html', '.git/page.html', 'docs', 'missing.html']
  for (const path of [...refused, 'jquery.key.js'])
    await expect(previews.urlOf(path), path).rejects.toMatchObject({ code: 'PATH_REFUSED' })
})

test('a page that declares no encoding is marked as UTF-8 only if it is', async () => {
  const { get, project } = await start()
  const typeOf = async (bytes: Buffer) => {
    writeFileSync(join(project, 'price.html'), bytes)
    const { headers, body } = await get('/price.html')
    expect(body).toEqual(bytes)
    return headers['content-type']
  }
  expect(await typeOf(Buffer.from('<p>5 €'))).toBe('text/html; charset=utf-8')
  expect(await typeOf(Buffer.from('<p>Grüße', 'latin1'))).toBe('text/html')
  expect(await typeOf(Buffer.from('<meta charset="latin1"><p>5 €'))).toBe('text/html')
})
