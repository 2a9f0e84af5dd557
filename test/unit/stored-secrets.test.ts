import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { codeFromSeed } from '../../host/secrets/one-time-codes.ts'
import { revealSecret } from '../../host/secrets/signing-in.ts'
import { SecretStore } from '../../host/secrets/store.ts'
import { homeAt } from '../../host/shared/home.ts'
import { resolveInProject } from '../../host/workspace/files/project.ts'
import { scratchFolder } from './support/scratch.ts'

afterEach(() => void vi.useRealTimers())

/** The key of RFC 6238's own examples. */
const SEED = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ'

async function storeWith(secret = {}) {
  const store = new SecretStore(homeAt(scratchFolder()))
  await store.set({ name: 'shop', sites: ['shop.example'], totp: false, value: 'dummy-value', ...secret })
  const reveal = (origin = 'https://shop.example', signal = new AbortController().signal) =>
    revealSecret(store, { name: 'shop', origin }, signal)
  return { store, reveal }
}

test('a secret is not entered on a site from which it is withheld', async () => {
  const { store } = await storeWith()
  const wanted = { name: 'shop', origin: 'https://shop.example' }
  const isolated = new SecretStore(store.home, () => ['shop.example'])
  await expect(revealSecret(isolated, wanted, new AbortController().signal)).rejects.toThrow('restrict shop.example')
})

test.each([
  ['https://Shop.example/', 'https://www.shop.example', true],
  ['shop.example', 'https://shop.example.evil.example', false],
  ['shop.example', 'https://myshop.example', false],
  ['shop.example', 'http://shop.example', false],
  ['shop.example', 'null', false],
  ['shop.test', 'http://shop.test:8080', true],
  ['localhost:3000', 'http://localhost:3000', true],
  ['localhost:3000', 'http://localhost:3001', false],
])('a secret for %s goes to %s: %s', async (site, origin, isGiven) => {
  const { reveal } = await storeWith({ sites: [site] })
  expect(await reveal(origin).catch(({ code }) => code)).toBe(isGiven ? 'dummy-value' : 'BLOCKED_BY_POLICY')
})

test.each([
  [{ name: 'two words' }, 'one word'],
  [{ sites: ['*'] }, 'every site'],
  [{ sites: ['shop.example/login'] }, 'has a path'],
  [{ sites: [' '] }, 'needs the site'],
  [{ value: '' }, 'empty'],
  [{ value: 'dummy\nvalue' }, 'one line'],
  [{ value: 'dummy-value-that-is-no-seed-1', totp: true }, 'not a seed'],
  [{ value: 'x'.repeat(8_193) }, '8,192'],
])('%j is refused, without its value in the message', async (secret, cause) => {
  const { message } = await storeWith(secret).catch((error) => error)
  expect(message).toContain(cause)
  expect(message).not.toContain('dummy')
})

test('a seed gives the same code however it is written', async () => {
  vi.useFakeTimers({ now: 59_000, toFake: ['Date'] })
  const spaced = SEED.toLowerCase().replace(/.{4}/g, '$& ')
  const seeds = [SEED, spaced, `otpauth://totp/Shop:ada?secret=${SEED}`, `otpauth://totp/a?secret=${SEED}&digits=8`]
  expect(await Promise.all(seeds.map(codeFromSeed))).toEqual(['287082', '287082', '287082', '94287082'])
})

test('the file is private, cannot be uploaded, takes writers side by side, and is never written while broken', async () => {
  const { store } = await storeWith()
  const { root, secrets: file } = store.home
  await Promise.all(['a', 'b', 'c'].map((name) => store.set({ name, sites: ['a.example'], totp: false, value: 'x' })))
  await store.remove('b')
  expect((await store.list()).map(({ name }) => name).sort()).toEqual(['a', 'c', 'shop'])
  expect([statSync(file).mode & 0o777, JSON.parse(readFileSync(file, 'utf8')).version]).toEqual([0o600, 1])
  await expect(resolveInProject(root, file)).rejects.toMatchObject({ code: 'PATH_REFUSED' })

  writeFileSync(file, '{ "value": "dummy')
  const { code, message } = await store.remove('a').catch((error) => error)
  expect([code, message.includes('dummy'), readFileSync(file, 'utf8')]).toEqual([
    'INVALID_CONFIG',
    false,
    '{ "value": "dummy',
  ])
})

test('a command gives its first line, runs for the right site alone, and its failure repeats nothing', async () => {
  const printing = await storeWith({ value: undefined, command: "touch ran; printf ' dummy value\\r\\nuser: ada'" })
  await expect(printing.reveal('https://other.example')).rejects.toMatchObject({ code: 'BLOCKED_BY_POLICY' })
  expect(existsSync(join(printing.store.home.root, 'ran'))).toBe(false)
  expect(await printing.reveal()).toBe(' dummy value')

  for (const [command, cause] of [
    ['echo dummy; echo dummy >&2; exit 3', 'exit status 3'],
    ['true # dummy', 'printed no secret'],
  ]) {
    const { message } = await (await storeWith({ value: undefined, command })).reveal().catch((error) => error)
    expect(message).toContain(cause)
    expect(message).not.toContain('dummy')
  }
})

test('a stop ends the command and what it has started', async () => {
  const { store, reveal } = await storeWith({
    value: undefined,
    command: 'sleep 600 & echo $! > pid.new; mv pid.new pid; wait',
  })
  const [stop, file] = [new AbortController(), join(store.home.root, 'pid')]
  const revealed = reveal(undefined, stop.signal).catch((error) => error)
  await expect.poll(() => existsSync(file)).toBe(true)
  stop.abort('Stopped')
  expect(await revealed).toBe('Stopped')
  const state = () => readFileSync(`/proc/${readFileSync(file, 'utf8').trim()}/stat`, 'utf8').split(' ')[2]
  await expect
    .poll(() =>
      Promise.resolve()
        .then(state)
        .catch(() => 'Z'),
    )
    .toBe('Z')
})
