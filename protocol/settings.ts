import { z } from 'zod'
import { providerSchema } from './providers.ts'
import { normalizeSiteEntry } from './site-list.ts'
import { clip, MASK } from './text.ts'

const siteEntry = z.string().transform((typed, context) => {
  const normalized = normalizeSiteEntry(typed)
  if ('entry' in normalized) return normalized.entry
  context.addIssue({ code: 'custom', message: `"${clip(typed, 80)}" ${normalized.problem}` })
  return z.NEVER
})
const siteList = z.array(siteEntry).default([])
const siteLists = { allow: siteList, deny: siteList }

/** `"Allow "` can only mean `"allow"`. */
function tidyWord(value: unknown): unknown {
  return typeof value === 'string' ? value.trim().toLowerCase() : value
}
const blockOrAllow = z.preprocess(tidyWord, z.enum(['block', 'allow'])).default('block')
const mode = z.preprocess(tidyWord, z.enum(['any', 'ask', 'allowlist'])).default('ask')

const sites = z.object({ mode, ...siteLists, look: siteList, confirm: siteList })
const history = z.object({ days: z.number().min(0).max(3650).default(7) })
const isolated = z.object({
  headless: z.boolean().default(true),
  ...siteLists,
  privateNetwork: z.boolean().default(false),
  trustLocalCertificates: z.boolean().default(false),
})

const webAddress = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' })

/** How the panel's agents reach the internet. The panel cannot change it, since it decides who sees the keys. */
const chat = z.strictObject({
  proxy: webAddress.optional(),
  noProxy: z.string().optional(),
  caFile: z.string().min(1).optional(),
})

const vision = z.boolean().optional()
const agent = z.union(
  [
    z.strictObject({
      command: z.string().min(1),
      args: z.array(z.string()).optional(),
      env: z.record(z.string(), z.string()).optional(),
      vision,
    }),
    z
      .strictObject({
        provider: z.preprocess(tidyWord, providerSchema).optional(),
        baseUrl: webAddress.optional(),
        model: z.string().min(1),
        apiKey: z.string().optional(),
        vision,
        contextTokens: z.int().min(8_192).optional(),
      })
      .refine(({ provider = 'compatible', baseUrl }) => provider !== 'compatible' || baseUrl !== undefined, {
        error: 'must be given a "baseUrl", or a "provider" that has an address of its own',
      }),
  ],
  {
    error: `must be { "command", "args"?, "env"?, "vision"? } or { "provider"?, "baseUrl"?, "model", "apiKey"?, "vision"?, "contextTokens"? }, where provider is one of ${providerSchema.options.join(', ')}, and contextTokens is 8192 or more`,
  },
)

/** All of config.json. It is strict, because a misspelt "deny" that was ignored would loosen the policy. */
export const settingsSchema = z.strictObject({
  version: z.literal(1, { error: 'must be the number 1; a higher version needs a newer tabreins' }).default(1),
  sites: sites.strict().prefault({}),
  isolated: isolated.strict().prefault({}),
  popups: blockOrAllow,
  downloads: blockOrAllow,
  history: history.strict().prefault({}),
  chat: chat.prefault({}),
  agents: z.record(z.string(), agent).default({}),
})
export type Settings = z.infer<typeof settingsSchema>

/** The part of the settings that the extension enforces. It holds no API keys. A newer host may add fields. */
export const policySchema = z.object({ sites: sites.prefault({}), popups: blockOrAllow, downloads: blockOrAllow })
export type Policy = z.infer<typeof policySchema>

/** In force when the settings file has been broken from the start, so that nothing is known of the user's wishes. */
export const CLOSED_SETTINGS: Settings = settingsSchema.parse({ sites: { mode: 'allowlist' } })

export function policyOf({ sites, popups, downloads }: Settings): Policy {
  return { sites, popups, downloads }
}

/** Some servers take their key in the address: as a password, or in the query. */
export function maskAddress(address: string): string {
  const { protocol, username, password, host, pathname, search } = new URL(address)
  if (!username && !password && !search) return address
  const query = search.replace(/(?<=[?&])([^=&]*=)?[^&]+/g, `$1${MASK}`)
  return `${protocol}//${username || password ? `${MASK}@` : ''}${host}${pathname}${query}`
}

/** The settings as they may be shown. */
export function maskSecrets(settings: Settings): Settings {
  const masked = settingsSchema.parse(settings)
  if (masked.chat.proxy) masked.chat.proxy = maskAddress(masked.chat.proxy)
  for (const entry of Object.values(masked.agents)) {
    if ('model' in entry && entry.baseUrl) entry.baseUrl = maskAddress(entry.baseUrl)
    if ('apiKey' in entry) entry.apiKey = MASK
    if ('env' in entry) entry.env = Object.fromEntries(Object.keys(entry.env ?? {}).map((name) => [name, MASK]))
  }
  return masked
}

/** What the panel may see and change. Agents are not part of it, so the panel can never name a command. */
export const editableSettingsSchema = policySchema.extend({
  isolated: isolated.prefault({}),
  history: history.prefault({}),
})

export const settingChangeSchema = z.object({
  key: z.enum([
    'sites.mode',
    'sites.allow',
    'sites.deny',
    'sites.look',
    'sites.confirm',
    'isolated.headless',
    'isolated.allow',
    'isolated.deny',
    'isolated.privateNetwork',
    'isolated.trustLocalCertificates',
    'popups',
    'downloads',
    'history.days',
  ]),
  value: z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]),
})
export type SettingChange = z.infer<typeof settingChangeSchema>
