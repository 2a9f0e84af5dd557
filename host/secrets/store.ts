import { mkdir, readFile } from 'node:fs/promises'
import { writeFile } from 'atomically'
import { lock } from 'proper-lockfile'
import { z } from 'zod'
import { ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { normalizeSiteEntry } from '../../protocol/site-list.ts'
import type { SecretListing } from '../../protocol/stored-secrets.ts'
import { clip } from '../../protocol/text.ts'
import type { Home } from '../shared/home.ts'
import { parseJson } from '../shared/json.ts'
import { systemCode } from '../shared/system-error.ts'
import { codeFromSeed } from './one-time-codes.ts'

/** Loose, so that writing the file keeps what a newer release has added. */
const storedSecretSchema = z.looseObject({
  name: z.string(),
  sites: z.array(z.string()),
  totp: z.boolean(),
  value: z.string().optional(),
  /** A line for the shell that prints the value. */
  command: z.string().optional(),
})
export type StoredSecret = z.infer<typeof storedSecretSchema>

const fileSchema = z.object({ version: z.literal(1), secrets: z.array(storedSecretSchema) })

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.@-]{0,63}$/u
/** A call takes these for an argument that was left out. */
const NO_NAME = /^(null|undefined|none|false)$/i

function invalid(message: string): ToolError {
  return new ToolError('INVALID_ARGUMENT', `${message} Nothing was stored.`)
}

function bindingOf(typed: string): string {
  const site = normalizeSiteEntry(typed)
  if ('problem' in site) throw invalid(`"${clip(typed, 80)}" ${site.problem}.`)
  if (site.entry === '*') throw invalid('A secret cannot be bound to every site. Name the site that it is for.')
  return site.entry
}

/** A secret's name and sites in their one spelling. */
export function checkBinding(name: string, sites: string[]): Pick<StoredSecret, 'name' | 'sites'> {
  const tidy = name.trim().normalize()
  if (!NAME.test(tidy) || NO_NAME.test(tidy))
    throw invalid("A secret's name is one word of up to 64 letters, digits, dots or hyphens, such as shop-password.")
  const entries = sites.flatMap((typed) => typed.split(/[\s,]+/)).filter(Boolean)
  if (entries.length === 0) throw invalid('A secret needs the site that it is for, such as example.com.')
  return { name: tidy, sites: [...new Set(entries.map(bindingOf))] }
}

async function checkSource({ value, command, totp }: StoredSecret): Promise<void> {
  const given = command ?? value ?? ''
  if (!given.trim()) throw invalid(command === undefined ? 'The secret is empty.' : 'The command is empty.')
  if (given.length > LIMITS.secretChars)
    throw new ToolError('TOO_LARGE', 'A secret can have at most 8,192 characters. Nothing was stored.')
  if (command !== undefined) return
  if (/[\r\n]/.test(given)) throw invalid('A secret is one line, and this has several.')
  if (totp && !(await codeFromSeed(given)))
    throw invalid('That is not a seed for one-time codes. Give the setup key in base32, or its otpauth:// address.')
}

/** The passwords and seeds that the user has stored. The file is read at each use, so a change holds at once. */
export class SecretStore {
  readonly home: Home
  /** The sites on which no secret is entered, whatever it is bound to. */
  readonly withheldFrom: () => string[]

  constructor(home: Home, withheldFrom: () => string[] = () => []) {
    this.home = home
    this.withheldFrom = withheldFrom
  }

  async all(): Promise<StoredSecret[]> {
    const text = await readFile(this.home.secrets, 'utf8').catch((error: unknown) =>
      systemCode(error) === 'ENOENT' ? undefined : '',
    )
    const secrets = text === undefined ? [] : fileSchema.safeParse(parseJson(text)).data?.secrets
    if (secrets) return secrets
    // A parser's own message would quote the file.
    const advice = 'Restore it from a backup, or delete it and store the secrets again. It is left as it is.'
    throw new ToolError(
      'INVALID_CONFIG',
      `${this.home.secrets} cannot be read, or was written by a newer tabreins. ${advice}`,
    )
  }

  async list(): Promise<SecretListing[]> {
    return (await this.all()).map(({ name, sites, totp, command }) => ({
      name,
      sites,
      totp,
      hasCommand: command !== undefined,
    }))
  }

  /** Replaces the one with that name. */
  async set(given: StoredSecret): Promise<void> {
    const secret = { ...given, ...checkBinding(given.name, given.sites) }
    await checkSource(secret)
    await this.#change((secrets) => [...secrets.filter(({ name }) => name !== secret.name), secret])
  }

  remove(name: string): Promise<void> {
    return this.#change((secrets) => {
      const others = secrets.filter((secret) => secret.name !== name.trim().normalize())
      if (others.length < secrets.length) return others
      throw new ToolError('INVALID_ARGUMENT', `There is no secret "${clip(name, 64)}". See \`tabreins secret list\`.`)
    })
  }

  /** The command line and each profile's host may write at the same moment. */
  async #change(edit: (secrets: StoredSecret[]) => StoredSecret[]): Promise<void> {
    const { root, secrets: file } = this.home
    await mkdir(root, { recursive: true, mode: 0o700 })
    const unlock = await lock(file, { realpath: false, retries: { retries: 120, minTimeout: 20, maxTimeout: 100 } })
    try {
      const text = JSON.stringify({ version: 1, secrets: edit(await this.all()) }, null, 2)
      await writeFile(file, `${text}\n`, { mode: 0o600 })
    } finally {
      await unlock()
    }
  }
}
