import type { HttpSignIn } from '../../protocol/browser-link.ts'
import { ToolError } from '../../protocol/errors.ts'
import type { Reply } from '../../protocol/result.ts'
import { isListed, siteOf } from '../../protocol/site-list.ts'
import { clip } from '../../protocol/text.ts'
import { isLoopbackHost, isWebUrl } from '../../protocol/urls.ts'
import { codeFromSeed } from './one-time-codes.ts'
import { commandFailed, runSecretCommand } from './secret-command.ts'
import type { SecretStore, StoredSecret } from './store.ts'

/** A password manager may print the code itself in place of its seed. */
const CODE = /^\d{6,8}$/

/** More wrong answers could lock an account. */
const HTTP_ATTEMPTS = 2

/** Why a secret may not go into a frame of this origin, if it may not. */
function objectionTo(store: SecretStore, { sites }: Pick<StoredSecret, 'sites'>, origin: string): string | undefined {
  if (!isWebUrl(origin) || !URL.canParse(origin)) return "the field's frame belongs to no site"
  const site = siteOf(origin)
  if (!isListed(sites, origin)) return `it is for ${sites.join(', ')}, and the field is on ${new URL(origin).host}`
  if (isListed(store.withheldFrom(), origin))
    return `the settings restrict ${site}, and those restrictions do not hold in an isolated conversation`
  const isSafe = origin.startsWith('https:') || isLoopbackHost(site) || site.endsWith('.test')
  return isSafe ? undefined : `${site} was loaded without HTTPS`
}

function quoted(secrets: StoredSecret[]): string {
  return secrets.map(({ name, totp }) => `"${name}"${totp ? ' (one-time code)' : ''}`).join(', ')
}

/** What to enter for a stored secret. Its command runs only once the origin has passed. */
export async function revealSecret(
  store: SecretStore,
  { name, origin }: { name: string; origin: string },
  signal: AbortSignal,
): Promise<string> {
  const all = await store.all()
  const secret = all.find((stored) => stored.name === name.trim().normalize())
  if (!secret) {
    const fitting = all.filter((stored) => !objectionTo(store, stored, origin))
    const advice =
      fitting.length > 0 ? `For this site there is ${quoted(fitting)}.` : 'None is for this site: use ask_user.'
    // The name is not repeated, since a model may have given a password in its place.
    throw new ToolError('INVALID_ARGUMENT', `There is no stored secret of that name. ${advice}`)
  }
  const objection = objectionTo(store, secret, origin)
  if (objection) {
    const message = `The secret "${secret.name}" was not entered: ${clip(objection, 300)}. Tell the user, and do not work around it.`
    throw new ToolError('BLOCKED_BY_POLICY', message)
  }
  const { command, value = '', totp } = secret
  const text = command === undefined ? value : await runSecretCommand(store.home, secret.name, command, signal)
  if (!totp) return text
  const code = CODE.test(text.trim()) ? text.trim() : await codeFromSeed(text)
  if (!code) throw commandFailed(secret.name, 'printed neither a code nor a seed')
  return code
}

/** The site's stored secrets of the form `user:password`, one for each attempt. */
export async function revealHttpSignIn(
  store: SecretStore,
  { origin, attempt }: { origin: string; attempt: number },
  signal: AbortSignal,
): Promise<HttpSignIn> {
  const fitting = (await store.all()).filter((secret) => !secret.totp && !objectionTo(store, secret, origin))
  let passed = 0
  for (const { name } of attempt < HTTP_ATTEMPTS ? fitting : []) {
    const [, username, password] = /^([^:]+):(.*)$/.exec(await revealSecret(store, { name, origin }, signal)) ?? []
    if (username !== undefined && password !== undefined && passed++ === attempt) return { name, username, password }
  }
  return null
}

/** Adds a note with the stored secrets that fit the password and code fields which the result shows. */
export async function withFittingSecrets(store: SecretStore, { signInFields, ...reply }: Reply): Promise<Reply> {
  if (!signInFields) return reply
  // A broken file is reported to the call that needs it, and costs no view.
  const fitting = (await store.all().catch(() => [])).filter((secret) =>
    signInFields.some(({ origin, takes }) => (takes === 'code') === secret.totp && !objectionTo(store, secret, origin)),
  )
  if (fitting.length === 0) return reply
  const note = `Stored secrets for this sign-in: ${quoted(fitting)}. Pass a name to fill as secret.`
  return { ...reply, result: { ...reply.result, notes: [...(reply.result.notes ?? []), note] } }
}
