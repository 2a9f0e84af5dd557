import { expect, test } from 'vitest'
import { Vault } from '../../extension/background/policy/vault.ts'
import { seal, unseal } from '../../extension/background/storage/sealing.ts'
import { resultSchema } from '../../protocol/result.ts'
import { INFO, newRegistry } from './support/worker.ts'

test('a page script is told only the secrets that its site has, or has shown', () => {
  const vault = new Vault()
  vault.addEntered({ text: 'hunter-2' }, 'bank.example')
  expect(vault.briefingFor('bank.example')).toEqual({ secrets: [{ text: 'hunter-2' }], wantsExcerpts: false })
  expect(vault.learnFrom('ads.example', 'a guess: hunter-…')).toEqual([])
  expect(vault.briefingFor('ads.example')).toEqual({ secrets: [], wantsExcerpts: true })

  expect(vault.learnFrom('app.example', 'It is hunter-2')).toEqual([{ text: 'hunter-2' }])
  expect(vault.briefingFor('app.example').secrets).toEqual([{ text: 'hunter-2' }])
  expect(vault.learnFrom('app.example', 'It is hunter-2')).toEqual([])
})

test('a secret that was only found is masked in every field but a view, new ones too', () => {
  const vault = new Vault()
  vault.addFound([{ text: 'hunter-2' }], 'ads.example')
  const result = { ok: true, title: 'hunter-2', changes: 'hunter-2', body: { text: 'hunter-2' } }
  expect(vault.redact(resultSchema, result)).toEqual({ ...result, title: '••••', body: { text: '••••' } })
  vault.claimTyped('ada\thunter-2')
  expect(vault.redact(resultSchema, result).changes).toBe('••••')
})

test('a flood of found secrets pushes out none that was entered', () => {
  const vault = new Vault()
  vault.addEntered({ text: 'hunter-2' }, 'bank.example')
  for (let n = 0; n < 150; n++) vault.addFound([{ text: `found-${n}-x` }], 'ads.example')
  expect(vault.kept).toHaveLength(101)
  expect(vault.redactor.redact('hunter-2 found-0-x found-149-x')).toBe('•••• found-0-x ••••')
})

test('the next worker has the secrets, until their conversation ends', async () => {
  const stored = {}
  const store = { load: async () => structuredClone(stored), save: async (records) => Object.assign(stored, records) }
  ;(await newRegistry({ store })).conversationFor(INFO).vault.addEntered({ text: 'hunter-2' }, 'bank.example')

  const next = await newRegistry({ store })
  expect(next.conversation(INFO.id).redactor.redact('hunter-2')).toBe('••••')
  next.end(next.conversation(INFO.id))
  expect(JSON.stringify(stored)).not.toContain('hunter-2')
})

test('what is sealed opens with its own key alone', async () => {
  const [one, other] = [await seal('hunter-2 ✓'), await seal('')]
  expect(await unseal(one.sealed, one.key)).toBe('hunter-2 ✓')
  await expect(unseal(one.sealed, other.key)).rejects.toThrow()
})
