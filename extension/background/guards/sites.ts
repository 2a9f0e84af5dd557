import { LIMITS } from '../../../protocol/limits.ts'
import { siteOf } from '../../../protocol/site-list.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'
import { type ApprovalRequest, approvalPending } from '../approvals/approvals.ts'
import type { CallContext, ConversationContext, ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'
import { blockError, originOf } from '../policy/site-access.ts'

export function siteRequest({ conversation, services }: ConversationContext, url: string): ApprovalRequest {
  const { access, redactor } = conversation
  const { policyEditor } = services
  const origin = originOf(url) ?? url
  const site = siteOf(origin)
  return {
    key: `site ${site}`,
    subject: site,
    matter: { kind: 'site', origin },
    wording: {
      icon: 'shield',
      title: `Let the agent use ${site}?`,
      explanation: 'It could read and act there as you.',
      details: { look: 'address', lines: [redactor.clip(withoutCredentials(url), LIMITS.urlChars)] },
      option: 'Ask me before risky steps on this site',
      choices: [
        { answer: 'conversation', label: 'This conversation', hint: 'Allow this site until the conversation ends' },
        { answer: 'look', label: 'Look only', hint: 'Let it read and follow links here, and change nothing' },
        { answer: 'always', label: 'Always', hint: 'Allow this site for every agent, from now on' },
        { answer: 'all', label: 'All sites', hint: 'Stop asking about sites' },
        { answer: 'deny', label: 'Deny' },
      ],
    },
    isMoot: () => access.blockFor(url)?.why !== 'unapproved',
    remember: async (answer, confirms) => {
      if (answer === 'look' || answer === 'deny')
        return access.grant({ kind: answer === 'look' ? 'look' : 'denied', site })
      // The restriction comes first, since the call goes on the moment that the site is open.
      if (answer === 'conversation') {
        if (confirms) access.grant({ kind: 'confirm', site })
        return access.grant({ kind: 'site', site })
      }
      if (confirms) await policyEditor.addSite('confirm', site)
      return answer === 'always' ? policyEditor.addSite('allow', site) : policyEditor.allowAllSites()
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
  await services.approvals.require(op, conversation, siteRequest(context, url), {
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
