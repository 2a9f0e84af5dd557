import { mkdir, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import { ToolError } from '../../protocol/errors.ts'
import { type SignIn, signInSchema } from '../../protocol/saved-sign-in.ts'
import { isListed } from '../../protocol/site-list.ts'
import { parseJson } from '../shared/json.ts'
import { systemCode } from '../shared/system-error.ts'
import type { SecretStore } from './store.ts'

const NAME = /^[\p{L}\p{N}][\p{L}\p{N} _.@-]{0,63}$/u
/** The prefix keeps a name such as "con" from meaning a device on Windows. */
const FILE = /^sign-in\.(.+)\.keystore$/

/** Letter case does not count, since on some disks it cannot. */
export function signInFile({ home }: SecretStore, typed: string): string {
  const name = typed.trim().normalize().toLowerCase()
  if (NAME.test(name)) return join(home.signIns, `sign-in.${name}.keystore`)
  throw new ToolError(
    'INVALID_ARGUMENT',
    "A sign-in's name has up to 64 letters, digits, dots or hyphens, such as admin.",
  )
}

export async function saveSignIn(store: SecretStore, name: string, signIn: SignIn): Promise<void> {
  await mkdir(store.home.signIns, { recursive: true, mode: 0o700 })
  await writeFile(signInFile(store, name), `${JSON.stringify(signIn, null, 2)}\n`, { mode: 0o600 })
}

export async function loadSignIn(store: SecretStore, name: string): Promise<SignIn> {
  const file = signInFile(store, name)
  const text = await readFile(file, 'utf8').catch((error: unknown) => (systemCode(error) === 'ENOENT' ? undefined : ''))
  if (text === undefined) {
    const names = (await readdir(store.home.signIns).catch(() => [])).flatMap((other) => FILE.exec(other)?.[1] ?? [])
    const advice =
      names.length > 0 ? `There are: ${names.slice(0, 20).join(', ')}.` : 'Sign in, and use the action save.'
    throw new ToolError('NOT_FOUND', `No sign-in is saved under that name. ${advice}`)
  }
  const signIn = signInSchema.safeParse(parseJson(text)).data
  if (!signIn)
    throw new ToolError(
      'INVALID_CONFIG',
      `${file} cannot be read, or was written by a newer tabreins. Sign in and save again.`,
    )
  if (!isListed(store.withheldFrom(), signIn.origin)) return signIn
  throw new ToolError(
    'BLOCKED_BY_POLICY',
    "The settings restrict that sign-in's site, and those restrictions do not hold in an isolated conversation. Tell the user.",
  )
}
