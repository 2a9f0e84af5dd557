import fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { Redactor } from '../../protocol/redact.ts'
import { messageText, ownText, redactBySchema, viewText } from '../../protocol/text-kinds.ts'
import { check } from './support/property.ts'

const symbol = fc.constantFrom(...' !"#$%&\'()*+,/:;<=>?@[\\]^_`{|}~äß€😀', '  ', '\\\\', '%25', 'a', '7')
const secrets = fc.array(symbol, { minLength: 4, maxLength: 12 }).map((symbols) => `K${symbols.join('')}Z`)

const SPELLINGS = {
  plain: (text) => text,
  json: (text) => JSON.stringify(text).slice(1, -1),
  component: encodeURIComponent,
  'encoded twice': (text) => encodeURIComponent(encodeURIComponent(text)),
  form: (text) => new URLSearchParams({ '': text }).toString().slice(1),
  fragment: (text) => new URL(`http://a/#${text}`).hash.slice(1),
  'folded spaces': (text) => text.replace(/\s+/g, ' '),
  html: (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll("'", '&#39;'),
}

test.for(Object.keys(SPELLINGS))('a secret is masked in the spelling: %s', (name) => {
  check(
    fc.property(secrets, (secret) => {
      expect(new Redactor([secret]).redact(`(${SPELLINGS[name](secret)})`)).toBe('(••••)')
    }),
  )
})

test('a stream is masked as the whole text is, wherever it is split', () => {
  const spelling = fc.constantFrom(...Object.values(SPELLINGS))
  check(
    fc.property(secrets, spelling, fc.integer({ min: 1, max: 9 }), (secret, spell, size) => {
      const redactor = new Redactor([secret])
      let [written, held] = ['', '']
      for (const piece of `It is ${spell(secret)}. Kept.`.match(new RegExp(`.{1,${size}}`, 'gsu'))) {
        const next = redactor.redactStreamed(held + piece)
        written += next.safe
        held = next.held
      }
      expect(written + held).toBe('It is ••••. Kept.')
    }),
  )
})

test('no cut leaves a piece of a secret', () => {
  const redactor = new Redactor(['QWERTZUIOP'])
  for (let most = 1; most < 20; most++) {
    const cuts = ['clip', 'cut', 'quote'].map((method) => redactor[method]('see: QWERTZUIOP and more', most))
    expect(cuts.join('')).not.toMatch(/[A-Z]/)
  }
})

test.for([
  ['4929173655018274', 'card 4929 1736 5501 8274.', 'card ••••.'],
  ['4929 1736 5501 8274', 'card=4929173655018274&', 'card=••••&'],
  ['493021', 'code 493 021', 'code ••••'],
  ['123456', 'pages 1 2 3 4 5 6', 'pages 1 2 3 4 5 6'],
  ['grün-42', '?p=gr%FCn-42', '?p=••••'],
  ['correct-horse', 'p=correct-ho… and …ct-horse', 'p=••••… and …••••'],
  ['correct-horse', 'a correct answer about a horse', 'a correct answer about a horse'],
  ['shop.example', 'https://shop.example/?p=shop.example', 'https://shop.example/?p=••••'],
  ['https://hooks.example/T0K3N', 'https://hooks.example/T0K3N', '••••'],
  ['12345', 'too short to tell: 12345', 'too short to tell: 12345'],
])('with the secret %j, %j reads %j', ([secret, text, masked]) => {
  expect(new Redactor([secret]).redact(text)).toBe(masked)
})

test('a long secret is masked whole', () => {
  const key = Array.from({ length: 400 }, (_, n) => `line${n}`).join('\n')
  expect(new Redactor([key]).redact(`<${key}>`)).toBe('<••••>')
})

test('a common word is masked only where it stands as a value', () => {
  const redactor = new Redactor([{ text: 'password', isCommon: true }])
  for (const words of ['Forgot password?', '#password', 'input[name="password"]', '/password/reset', '?password=1'])
    expect(redactor.redact(words)).toBe(words)
  expect(['/in?p=password&u=1', '{"p":"password"}', 'got: password'].map((text) => redactor.redact(text))).toEqual([
    '/in?p=••••&u=1',
    '{"p":"••••"}',
    'got: ••••',
  ])
})

test('a schema decides whose words a string holds, and a string that it does not know is masked', () => {
  const schema = z.object({
    state: z.enum(['disabled']),
    selector: ownText().optional(),
    messages: z.array(messageText()),
    view: viewText(),
    either: z.union([z.number(), z.object({ id: ownText(), body: z.string() })]),
  })
  const value = {
    state: 'disabled',
    selector: '#disabled',
    messages: ['The button «disabled» is disabled.'],
    view: '[e1 button disabled] hunter-2',
    either: { id: 'hunter-2', body: 'hunter-2' },
    added: [{ later: 'disabled' }],
  }
  expect(redactBySchema(schema, value, { all: new Redactor(['disabled', 'hunter-2']) })).toEqual({
    ...value,
    messages: ['The button «••••» is disabled.'],
    view: '[e1 button disabled] ••••',
    either: { id: 'hunter-2', body: '••••' },
    added: [{ later: '••••' }],
  })
})
