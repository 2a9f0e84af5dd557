import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { type ApprovalRequest, approvalPending } from '../approvals/approvals.ts'
import type { CallContext } from '../context/tool-context.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Check } from './gate.ts'

/** `files` are what the card lists: the files that would go up, or what would be fetched. */
export type Transfer = { kind: 'upload' | 'download'; site: string; files: string[] }

const WORDS = {
  upload: { title: 'Upload to', noun: 'upload to', article: 'an' },
  download: { title: 'Save a file from', noun: 'download from', article: 'a' },
}

export function transferRequest({ access, redactor }: Conversation, { kind, site, files }: Transfer): ApprovalRequest {
  return {
    key: `${kind} ${site}`,
    subject: JSON.stringify(files),
    matter: { kind, site, files },
    wording: {
      icon: 'file',
      title: `${WORDS[kind].title} ${site}?`,
      details: { look: 'list', lines: files.map((file) => redactor.clip(file, LIMITS.messageChars)) },
      choices: [
        { answer: 'conversation', label: 'Allow' },
        { answer: 'deny', label: 'Deny' },
      ],
    },
    isMoot: () => access.allowsTransfer(kind, site),
    remember: (answer) => answer === 'conversation' && access.grant({ kind, site }),
  }
}

/** In `ask` mode, the first upload to a site and the first download from it each need a yes. True if it had to wait. */
export async function admitTransfer({ op, conversation, services }: CallContext, transfer: Transfer): Promise<boolean> {
  const { kind, site } = transfer
  if (!site || conversation.access.allowsTransfer(kind, site)) return false
  const { noun, article } = WORDS[kind]
  const answer = await services.approvals.require(op, conversation, transferRequest(conversation, transfer), {
    task: `approve ${article} ${noun} ${site}`,
    remedy: 'Uploads and downloads need no approval when the setting sites.mode is any or allowlist.',
  })
  if (answer === 'deny')
    throw new ToolError('BLOCKED_BY_POLICY', `The user denied this ${noun} ${site}. Do not try again unless they ask.`)
  if (!conversation.access.allowsTransfer(kind, site)) throw approvalPending(`${article} ${noun} ${site}`)
  return true
}

export function uploadCheck(files: string[]): Check {
  return (context, { document: { site } }) => admitTransfer(context, { kind: 'upload', site, files })
}

export function downloadCheck(): Check {
  return (context, { document: { site }, element }) =>
    admitTransfer(context, { kind: 'download', site, files: [element?.name || 'What a click gives'] })
}
