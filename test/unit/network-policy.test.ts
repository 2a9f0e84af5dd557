import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isPublicAddress, policyAllowing, refusalFor } from '../../host/server/isolated/network-policy.ts'
import { connectPinned } from '../../host/server/isolated/pinned-connection.ts'
import { check } from './support/property.ts'

const policyOf = (changes = {}) => ({ headless: true, allow: ['*'], deny: [], privateNetwork: false, ...changes })
const remedy = (url, changes) => refusalFor(new URL(url), policyOf(changes))?.message.split('run: ')[1]

/** Connects with a resolver and a dialer that only keep a record. */
async function attempt(url, { answer = [], policy = {}, granted = [], answers = () => true } = {}) {
  const record = { resolved: [], dialled: [], refusals: [], connected: undefined }
  const options = {
    policy: policyOf(policy),
    grantedOrigins: () => granted,
    onRefusal: (refusal) => record.refusals.push(refusal.message),
    resolve: async (name) => record.resolved.push(name) && answer,
    async dial(address, port) {
      record.dialled.push(`${address} ${port}`)
      if (await answers(address)) return { address, destroy() {} }
      throw new Error('refused')
    },
  }
  record.connected = (await connectPinned(new URL(url), options, new AbortController().signal).catch(() => {}))?.address
  return record
}

const PRIVATE_RANGES = [
  [0x00000000, 8],
  [0x0a000000, 8],
  [0x64400000, 10],
  [0x7f000000, 8],
  [0xa9fe0000, 16],
  [0xac100000, 12],
  [0xc0a80000, 16],
  [0xc6120000, 15],
  [0xe0000000, 3],
]
const privateNumber = fc
  .constantFrom(...PRIVATE_RANGES)
  .chain(([first, bits]) => fc.nat(2 ** (32 - bits) - 1).map((offset) => first + offset))
const bytesOf = (number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255)

function inIpv6(number) {
  const hex = `${(number >>> 16).toString(16)}:${(number & 0xffff).toString(16)}`
  const dotted = bytesOf(number).join('.')
  return [`::ffff:${dotted}`, `::FFFF:${hex}`, `::${dotted}`, `::ffff:0:${hex}`, `64:ff9b::${hex}`, `2002:${hex}::1`]
}

function spellingsOf(number) {
  const bytes = bytesOf(number)
  const dotted = bytes.join('.')
  return [
    dotted,
    `${dotted}.`,
    `${number}`,
    `0x${number.toString(16)}`,
    `${bytes[0]}.${number & 0xffffff}`,
    bytes.map((byte) => `0${byte.toString(8)}`).join('.'),
    bytes.map((byte) => `0X${byte.toString(16)}`).join('。'),
    dotted.replace(/\d/g, (digit) => `%3${digit}`),
    dotted.replace(/\d/g, (digit) => String.fromCodePoint(0xff10 + Number(digit))),
    ...inIpv6(number).map((address) => `[${address}]`),
  ]
}

const REFUSED_AS_PRIVATE = { dialled: [], refusals: [expect.stringContaining('isolated.privateNetwork true')] }

test('no spelling of a private address is resolved or dialled', async () => {
  const isRefused = async (host) =>
    expect(await attempt(`http://${host}/`), host).toMatchObject({ ...REFUSED_AS_PRIVATE, resolved: [] })
  await check(
    fc.asyncProperty(privateNumber, async (number) => {
      for (const host of spellingsOf(number)) await isRefused(host)
    }),
    60,
  )
  const others = '[::] [::1] [fe80::1] [fd00::1] [fec0::1] [ff02::1] [2001::1] LOCALHOST localhost. a.b.localhost'
  for (const host of others.split(' ')) await isRefused(host)
})

test('one private address anywhere in an answer refuses all of it', async () => {
  const privateAddress = privateNumber.chain((number) =>
    fc.constantFrom(bytesOf(number).join('.'), ...inIpv6(number), 'fe80::1%eth0'),
  )
  await check(
    fc.asyncProperty(privateAddress, fc.nat(2), async (address, at) => {
      const answer = ['93.184.216.34', '2606:2800::1'].toSpliced(at, 0, address)
      expect(await attempt('https://shop.example', { answer })).toMatchObject(REFUSED_AS_PRIVATE)
      const allowed = await attempt('https://shop.example', { answer, policy: { privateNetwork: true } })
      expect(allowed.connected).toBe(answer[0])
    }),
    100,
  )
  expect(isPublicAddress('not an address')).toBe(false)
})

test('a name is resolved once, and only addresses of that answer are dialled', async () => {
  const answer = ['2606:2800::1', '93.184.216.34', '93.184.216.35']
  const expected = { resolved: ['shop.example'], dialled: ['2606:2800::1 443', '93.184.216.34 443'] }
  for (const first of [false, new Promise(() => {})]) {
    const record = await attempt('https://shop.example', { answer, answers: (one) => one !== answer[0] || first })
    expect(record).toEqual({ ...expected, refusals: [], connected: '93.184.216.34' })
  }
})

test('a refused name is not even looked up, and a denied address is denied under any name', async () => {
  for (const policy of [{ allow: [] }, { allow: ['shop.example:8443'] }, { deny: ['shop.example'] }]) {
    const record = await attempt('https://www.shop.example.', { policy })
    expect(record).toMatchObject({ resolved: [], dialled: [], refusals: [expect.any(String)] })
  }
  const renamed = await attempt('http://a.example', { answer: ['93.184.216.34'], policy: { deny: ['93.184.216.34'] } })
  expect(renamed).toMatchObject({ dialled: [], refusals: [expect.stringContaining("isolated.deny '[]'")] })
})

test('localhost is either loopback address with no lookup, and a grant is for one host and port', async () => {
  const local = await attempt('http://app.localhost:3000', { policy: { privateNetwork: true }, answers: () => false })
  expect(local).toMatchObject({ resolved: [], dialled: ['127.0.0.1 3000', '::1 3000'], refusals: [] })
  const closed = { policy: { allow: [], deny: ['*'] }, granted: ['http://k3y.localhost:4000'] }
  expect((await attempt('http://k3y.localhost:4000/a', closed)).dialled).toEqual(['127.0.0.1 4000'])
  for (const host of ['k3y.localhost:4001', 'a.k3y.localhost:4000', 'localhost:4000', '127.0.0.1:4000'])
    expect((await attempt(`http://${host}`, closed)).dialled).toEqual([])
})

test('a refusal gives every command that it takes, and keeps the other entries', () => {
  expect(remedy('https://shop.example/a', { allow: ['*.cdn.example'] })).toBe(
    "tabreins config set isolated.allow '*.cdn.example' shop.example",
  )
  expect(remedy('http://[::1]:3000', { allow: [] })).toBe(
    "tabreins config set isolated.allow '[::1]:3000' && tabreins config set isolated.privateNetwork true",
  )
  expect(remedy('http://a.shop.example', { deny: ['shop.example', 'bank.example'] })).toBe(
    'tabreins config set isolated.deny bank.example',
  )
  expect(remedy('http://-x.example', { allow: [] })).toBe('tabreins config set isolated.allow -- -x.example')
})

test('a host name brings nothing but itself into the command', () => {
  for (const host of ['*', '*.com', '$(id).example', 'a;id', "a'b.example", 'a`id`', 'a,com', 'a&b'])
    expect(refusalFor(new URL(`http://${host}`), policyOf({ allow: [] })).message).not.toContain('config set')
  const line = remedy('http://[::1]:3000', { allow: ['*.example'], privateNetwork: true })
  const words = execFileSync('sh', ['-c', `tabreins() { printf '%s ' "$@"; }; ${line}`], { encoding: 'utf8' })
  expect(words).toBe('config set isolated.allow *.example [::1]:3000 ')
})

test("a conversation's own sites open a private address only for a name that can only be local, and deny still wins", () => {
  const isOpen = (sites, address, resolved = [], deny = []) => {
    const url = new URL(address)
    return !refusalFor(url, policyAllowing({ allow: [], deny, privateNetwork: false }, sites, url), resolved)
  }
  expect(isOpen(['localhost:3000'], 'http://localhost:3000')).toBe(true)
  expect(isOpen(['localhost:3000'], 'http://localhost:3001')).toBe(false)
  expect(isOpen(['app'], 'http://app:8080', ['172.18.0.2'])).toBe(true)
  expect(isOpen(['example.com'], 'https://example.com', ['93.184.216.34'])).toBe(true)
  expect(isOpen(['example.com'], 'https://example.com', ['10.0.0.1'])).toBe(false)
  expect(isOpen(['*'], 'http://localhost:3000')).toBe(false)
  expect(isOpen(['localhost'], 'http://localhost:3000', [], ['localhost'])).toBe(false)
})
