import { ToolError } from '../../../protocol/errors.ts'
import type { SignIn } from '../../../protocol/saved-sign-in.ts'
import { type Arguments, type Output, preparedFor } from '../../../protocol/tools/index.ts'
import { changeUnlessStale } from '../actions/late-input.ts'
import { clearStoredData, cookiesOf, deleteCookies, setCookies } from '../cdp/site-data.ts'
import { consentToChange } from '../consent/confirm.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { requireDeveloperTab } from '../developer/developer-tab.ts'
import { credentialsOf, type SiteData, storageText } from '../developer/storage-text.ts'
import type { PageDocument } from '../page/page-document.ts'
import { documentFor } from '../reading/frames.ts'

type Site = SiteData & { document: PageDocument }

const RELOAD = 'Reload so that the page sees the change.'
const NAMED_COOKIES = 5

/** A file preview has a host of its own, and an isolated conversation has its own cookies. */
function sharesCookies({ tab, services }: ToolContext): boolean {
  return tab.record.kind === 'server' && !services.environment.isIsolated
}

function sharingNote({ op }: ToolContext, origin: string): string {
  return `Cookies of ${op.redactor.quote(new URL(origin).hostname)} are shared by all its ports, so the user's other local apps use them too.`
}

function countOf({ cookies, local, session }: Pick<SignIn, 'cookies' | 'local' | 'session'>): string {
  return `cookies: ${cookies.length}, stored items: ${local.length + session.length}`
}

/** The first call only warns. The same call then goes ahead, unless further cookies have come since. */
function requireWarning(context: ToolContext, { cookies, origin }: Site): void {
  const { op, tab } = context
  const names = cookies.map(({ name }) => name)
  const isWarned = names.every((name) => tab.warnedCookies.includes(name))
  tab.warnedCookies = isWarned ? [] : names
  if (isWarned) return
  const which = op.redactor.quote(
    names.slice(0, NAMED_COOKIES).join(', ') + (names.length > NAMED_COOKIES ? ', …' : ''),
  )
  throw new ToolError(
    'NEEDS_CONFIRMATION',
    `${sharingNote(context, origin)} Nothing was cleared yet. Repeat the call to go ahead, ${which} included. With name, one key or cookie is cleared.`,
  )
}

async function clear(context: ToolContext, site: Site, name: string | undefined): Promise<string> {
  const { op, tab } = context
  const named = <Item extends { name: string }>(items: Item[]): Item[] =>
    items.filter((item) => (name ?? item.name) === item.name)
  const going = { cookies: named(site.cookies), local: named(site.local), session: named(site.session) }
  if (name !== undefined && Object.values(going).every(({ length }) => length === 0))
    throw new ToolError('NOT_FOUND', 'No key or cookie has that name. Use the action list.')
  if (sharesCookies(context)) requireWarning(context, { ...site, ...going })
  await consentToChange(context, site.document, "clear the site's storage", name === undefined ? [] : [name])
  await changeUnlessStale(op, site.document, 'writeStorage', { remove: name ?? true })
  await op.do(() =>
    Promise.all([deleteCookies(tab.debugger, going.cookies), name ?? clearStoredData(tab.debugger, site.origin)]),
  )
  if (sharesCookies(context) && going.cookies.length > 0) op.note(sharingNote(context, site.origin))
  return `Cleared ${countOf(going)}${name === undefined ? ', and all databases, caches and service workers' : ''}. ${RELOAD}`
}

/** From now on they are masked wherever the page shows them. */
function keepCredentials({ conversation }: ToolContext, { document }: Site, signIn: SignIn): void {
  for (const text of credentialsOf(signIn)) conversation.vault.addEntered({ text }, document.site)
}

function save(context: ToolContext, site: Site): string {
  const { op } = context
  const { origin, cookies, local, session, databases } = site
  const signIn: SignIn = { version: 1, origin, cookies, local, session }
  if (cookies.length + local.length + session.length === 0)
    throw new ToolError(
      'NOT_FOUND',
      'This site has no cookies and no stored items, so there is no sign-in to save. Sign in first.',
    )
  keepCredentials(context, site, signIn)
  op.attach({ forHostPart: signIn })
  if (databases.length > 0)
    op.report({ partial: 'IndexedDB is not saved, so a sign-in that is kept there will be missing.' })
  return `Saved ${countOf(signIn)}.`
}

async function load(context: ToolContext, site: Site, name: string): Promise<string> {
  const { op, tab } = context
  const { signIn } = preparedFor('storage', op.run.prepared)
  if (signIn?.origin !== site.origin) {
    const [its, ours] = [signIn?.origin ?? '', site.origin].map((origin) => op.redactor.quote(origin))
    throw new ToolError(
      'URL_REFUSED',
      `That sign-in is for ${its}, and this tab shows ${ours}. Open a page there first.`,
    )
  }
  await consentToChange(context, site.document, 'load a saved sign-in', [name])
  const cookies = signIn.cookies.filter(({ expires }) => expires <= 0 || expires * 1000 > Date.now())
  keepCredentials(context, site, signIn)
  await changeUnlessStale(op, site.document, 'writeStorage', { local: signIn.local, session: signIn.session })
  await op.do(() => setCookies(tab.debugger, cookies))
  if (cookies.length < signIn.cookies.length)
    op.note(
      `${signIn.cookies.length - cookies.length} of its cookies have expired. If the page is signed out, sign in and save again.`,
    )
  if (sharesCookies(context) && cookies.length > 0) op.note(sharingNote(context, site.origin))
  return `Loaded ${countOf({ ...signIn, cookies })}. ${RELOAD}`
}

export async function storage(
  context: ToolContext,
  { action, name, value = '' }: Arguments<'storage'>,
): Promise<Output<'storage'>> {
  const { op, tab } = context
  requireDeveloperTab(context)
  const document = await documentFor(context, {})
  const stored = await document.call(op, 'readStorage', null)
  const site = { ...stored, document, cookies: await op.do(() => cookiesOf(tab.debugger, stored.origin)) }
  if (action === 'clear') return { text: await clear(context, site, name) }
  if (action === 'save') return { text: save(context, site) }
  if (action === 'load') return { text: await load(context, site, name ?? '') }
  if (action === 'set') {
    await consentToChange(context, document, "write to the site's storage", [`${name} = ${value}`])
    await changeUnlessStale(op, document, 'writeStorage', { local: [{ name: name ?? '', value }] })
    return { text: `Set in localStorage. ${RELOAD}` }
  }
  const { text, partial } = storageText(site, op.redactor, name)
  op.report({ partial })
  return { text }
}
