import { LIMITS } from '../../../protocol/limits.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'
import { type ApprovalRequest, approvalPending } from '../approvals/approvals.ts'
import type { CallContext, ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'
import { blockError } from '../policy/site-access.ts'

function siteRequest({ conversation, services }: CallContext, site: string, url: string): ApprovalRequest {
  const { access, redactor } = conversation
  const { policyEditor } = services
  return {
    key: `site ${site}`,
    subject: site,
    wording: {
      icon: 'shield',
      title: `Let the agent use ${site}?`,
      explanation: 'It could read and act there as you.',
      details: { look: 'address', lines: [redactor.clip(withoutCredentials(url), LIMITS.urlChars)] },
      choices: [
        { answer: 'conversation', label: 'This conversation', hint: 'Allow this site until the conversation ends' },
        { answer: 'always', label: 'Always', hint: 'Allow this site for every agent, from now on' },
        { answer: 'all', label: 'All sites', hint: 'Stop asking about sites' },
        { answer: 'deny', label: 'Deny' },
      ],
    },
    isMoot: () => access.blockFor(url)?.why !== 'unapproved',
    remember: (answer) => {
      if (answer === 'always') return policyEditor.allowSite(site)
      if (answer === 'all') return policyEditor.allowAllSites()
      return access.grant({ kind: answer === 'conversation' ? 'site' : 'denied', site })
    },
  }
}

/** Goes on only if the site is not blocked, asking the user first where that is up to them. True if it had to wait. */
export async function admit(context: CallContext, url: string, previewOrigin?: string): Promise<boolean> {
  const { op, conversation, services } = context
  const block = conversation.access.blockFor(url, previewOrigin)
  if (!block) return false
  if (block.why !== 'unapproved') throw blockError(block)
  const { site } = block
  await services.approvals.require(op, conversation, siteRequest(context, site, url), {
    task: `approve ${site}`,
    remedy: 'The user can add it to the setting sites.allow, or set sites.mode to any.',
  })
  const left = conversation.access.blockFor(url)
  if (left) throw left.why === 'unapproved' ? approvalPending(site) : blockError(left)
  return true
}

export function admitInTab(context: ToolContext, url: string): Promise<boolean> {
  return admit(context, url, context.tab.record.preview?.origin)
}

/** Admits a document's site, and those of the documents around it. True if it had to wait. */
export async function admitDocument(context: ToolContext, document: PageDocument): Promise<boolean> {
  let hasWaited = false
  for (const url of document.addresses) hasWaited = (await admitInTab(context, url)) || hasWaited
  return hasWaited
}

/** Before anything touches the page: a blocked site gets no debugger, and its dialogs no answer. */
export async function admitTab(context: ToolContext): Promise<void> {
  const { op, tab } = context
  const { top } = tab.documents
  const url = top?.address.url ?? (await op.do(() => chrome.tabs.get(tab.chromeId).catch(() => undefined)))?.url
  if (!url || !tab.blockFor(url)) return
  tab.driver.occupy(op)
  await admitInTab(context, url)
  await admitTab(context)
}
