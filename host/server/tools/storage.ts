import { describeError } from '../../../protocol/errors.ts'
import type { Reply } from '../../../protocol/result.ts'
import { signInSchema } from '../../../protocol/saved-sign-in.ts'
import { loadSignIn, saveSignIn, signInFile } from '../../secrets/sign-ins.ts'
import type { HostPart } from './host-part.ts'

export const prepareStorage: HostPart<'storage'> = async ({ action, name = '' }, { storedSecrets }) => {
  if (action === 'load') return { prepared: { signIn: await loadSignIn(storedSecrets, name) } }
  if (action !== 'save') return {}
  signInFile(storedSecrets, name)
  const finish = async ({ result }: Reply, taken: unknown): Promise<Reply> => {
    try {
      if (result.ok) await saveSignIn(storedSecrets, name, signInSchema.parse(taken))
      return { result }
    } catch (error) {
      return { result: { ...result, ok: false, error: describeError(error), text: undefined } }
    }
  }
  return { finish }
}
