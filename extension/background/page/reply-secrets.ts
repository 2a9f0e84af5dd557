import { z } from 'zod'
import {
  PAGE_METHODS,
  type PageMethod,
  type PageOutcome,
  type PageReply,
  type PageTrip,
} from '../../../protocol/page-api.ts'
import { Redactor } from '../../../protocol/redact.ts'
import { redactBySchema } from '../../../protocol/text-kinds.ts'
import type { Vault } from '../policy/vault.ts'

// The page script masks before it cuts, but only the secrets that its site is known to have. A reply that holds
// another one proves that the site has that too.

/** These only read, so they can be asked again once the page script has the secret. */
export const REPEATABLE: PageMethod[] = [
  'view',
  'markdown',
  'observe',
  'isShown',
  'readStorage',
  'styles',
  'findTarget',
  'planFill',
  'planEdit',
]

/** Keeps what a reply tells of secrets. If it `showsSecret`, that is masked in the outcomes. */
export function takeSecretsFrom(
  { outcomes, secrets, excerpts, url, title }: PageReply,
  { requests, wantsExcerpts }: PageTrip,
  vault: Vault,
  site: string,
): { outcomes: PageOutcome[]; showsSecret: boolean } {
  const shown = wantsExcerpts ? vault.learnFrom(site, JSON.stringify([outcomes, excerpts, url, title, secrets])) : []
  vault.addFound(secrets, site)
  if (shown.length === 0) return { outcomes, showsSecret: false }
  const all = new Redactor(shown)
  const masked = outcomes.map((outcome, index) => {
    const method = requests[index]?.method
    return {
      ...outcome,
      value: redactBySchema(method ? PAGE_METHODS[method].answer : z.unknown(), outcome.value, { all }),
    }
  })
  return { outcomes: masked, showsSecret: true }
}
