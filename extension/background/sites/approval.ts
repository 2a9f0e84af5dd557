import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Answer } from '../../../protocol/panel-link.ts'
import { siteOf } from '../../../protocol/site-list.ts'
import { clip } from '../../../protocol/text.ts'
import { isLoopbackHost, isWebUrl } from '../../../protocol/urls.ts'
import type { PageDocument } from '../browser/page-document.ts'
import type { HostServices, Operation } from '../operation.ts'
import { policy, policyChanged } from '../policy.ts'
import { ask, awaitAnswer, requireUser } from '../reins/questions.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'
import { barError, barTo, grantedSites, grantSite, type Visitor } from './access.ts'

type Asker = Visitor & { conversation: Conversation }

/** The host sends the new policy once it has read the file back. */
const POLICY_ARRIVES_MS = 2_000
let lastWrite: Promise<unknown> = Promise.resolve()

function pending(what: string): ToolError {
  const where = 'Ask them to answer in the tabreins side panel (its toolbar button opens it) or in the notification'
  return new ToolError('APPROVAL_PENDING', `The user has not yet approved ${what}. ${where}, then call again.`)
}

/** One at a time, since each starts from the list that the one before has left. */
function allowForGood(host: HostServices, answer: 'always' | 'all', site: string): Promise<unknown> {
  const written = lastWrite.then(async () => {
    const { promise: arrived, resolve } = Promise.withResolvers<void>()
    const stopListening = policyChanged.listen(resolve)
    try {
      const allow = [...new Set([...policy().sites.allow, site])]
      await host.writeSetting(
        answer === 'all' ? { key: 'sites.mode', value: 'any' } : { key: 'sites.allow', value: allow },
      )
      setTimeout(resolve, POLICY_ARRIVES_MS)
      await arrived
    } finally {
      stopListening()
    }
  })
  lastWrite = written.catch(() => {})
  return written
}

/** Goes on only if the site is open, asking the user first where that is up to them. True if it had to wait. */
export async function admit(op: Operation, asker: Asker, url: string): Promise<boolean> {
  const bar = barTo(asker, url)
  if (!bar) return false
  if (bar.why !== 'unapproved') throw barError(bar)
  const { conversation } = asker
  const { site } = bar
  requireUser(`approve ${site}`, 'The user can add it to the setting sites.allow, or set sites.mode to any.')
  const id = `site ${site}`
  ask(conversation, {
    question: { kind: 'site', id, site, url: clip(url, LIMITS.urlChars) },
    isMoot: () => barTo(asker, url)?.why !== 'unapproved',
    onAnswer: (answer: Answer) =>
      answer === 'always' || answer === 'all'
        ? allowForGood(op.host, answer, site)
        : grantSite(conversation, answer === 'conversation' ? 'site' : 'denied', site),
  })
  await awaitAnswer(op, conversation, id)
  const left = barTo(asker, url)
  if (left) throw left.why === 'unapproved' ? pending(site) : barError(left)
  return true
}

/** Admits a document's site, and those of the documents around it. True if it had to wait. */
export async function admitDocument(op: Operation, tab: Tab, document: PageDocument): Promise<boolean> {
  let hasWaited = false
  for (const url of tab.documents.addressesDownTo(document)) hasWaited = (await admit(op, tab, url)) || hasWaited
  return hasWaited
}

/** Before anything touches the page: a closed site gets no debugger, and its dialogs no answer. */
export async function admitTab(op: Operation, tab: Tab): Promise<void> {
  op.report({ tabId: tab.id })
  const { top } = tab.documents
  const url = top?.address.url ?? (await op.do(() => chrome.tabs.get(tab.chromeId).catch(() => undefined)))?.url
  if (!url || !barTo(tab, url)) return
  tab.occupy(op)
  await admit(op, tab, url)
  await admitTab(op, tab)
}

/** Uploads that the user denied after the call had stopped waiting, for the call that comes back to hear. */
const deniedUploads = new WeakMap<Conversation, Set<string>>()

/** In `ask` mode, the first upload to a site needs a yes of its own. */
export async function admitUpload(op: Operation, tab: Tab, document: PageDocument, files: string[]): Promise<void> {
  const { conversation } = tab
  const url = tab.documents.addressesDownTo(document).findLast(isWebUrl)
  if (!url) return
  const site = siteOf(url)
  const isAllowed = (): boolean =>
    policy().sites.mode !== 'ask' || isLoopbackHost(site) || grantedSites(conversation, 'upload').includes(site)
  if (isAllowed()) return
  requireUser(
    `approve an upload to ${site}`,
    'Uploads need no approval when the setting sites.mode is any or allowlist.',
  )
  const denied = deniedUploads.get(conversation) ?? new Set()
  deniedUploads.set(conversation, denied)
  // Other files make another question, so that a yes is never given to a list that changed under the user's eyes.
  const id = `upload ${site} ${await digestOf(files)}`
  if (!denied.has(id)) {
    ask(conversation, {
      question: { kind: 'upload', id, site, files: files.map((file) => clip(file, LIMITS.messageChars)) },
      isMoot: isAllowed,
      onAnswer: (answer) => (answer === 'conversation' ? grantSite(conversation, 'upload', site) : denied.add(id)),
    })
    await awaitAnswer(op, conversation, id)
  }
  if (denied.delete(id))
    throw new ToolError(
      'BLOCKED_BY_POLICY',
      `The user denied this upload to ${site}. Do not try again unless they ask.`,
    )
  if (!isAllowed()) throw pending(`an upload to ${site}`)
}

async function digestOf(files: string[]): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(JSON.stringify(files)))
  return new BigUint64Array(digest, 0, 1).join('')
}
