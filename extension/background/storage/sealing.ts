import { z } from 'zod'

/** Encrypted text, which is safe on disk while its key is kept elsewhere. */
export const sealedSchema = z.object({ iv: z.array(z.number()), bytes: z.array(z.number()) })
type Sealed = z.infer<typeof sealedSchema>

const ALGORITHM = 'AES-GCM'

/** Encrypts with a new key. */
export async function seal(text: string): Promise<{ sealed: Sealed; key: string }> {
  const key = await crypto.subtle.generateKey({ name: ALGORITHM, length: 256 }, true, ['encrypt'])
  const iv = crypto.getRandomValues(new Uint8Array(12))
  const bytes = await crypto.subtle.encrypt({ name: ALGORITHM, iv }, key, new TextEncoder().encode(text))
  const { k = '' } = await crypto.subtle.exportKey('jwk', key)
  return { sealed: { iv: [...iv], bytes: [...new Uint8Array(bytes)] }, key: k }
}

export async function unseal({ iv, bytes }: Sealed, key: string): Promise<string> {
  const imported = await crypto.subtle.importKey('jwk', { kty: 'oct', k: key }, ALGORITHM, false, ['decrypt'])
  const text = await crypto.subtle.decrypt({ name: ALGORITHM, iv: new Uint8Array(iv) }, imported, new Uint8Array(bytes))
  return new TextDecoder().decode(text)
}
