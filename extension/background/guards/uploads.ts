import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { type ApprovalRequest, approvalPending } from '../approvals/approvals.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Check } from './gate.ts'

export function uploadRequest({ access, redactor }: Conversation, site: string, files: string[]): ApprovalRequest {
  return {
    key: `upload ${site}`,
    subject: JSON.stringify(files),
    matter: { kind: 'upload', site, files },
    wording: {
      icon: 'file',
      title: `Upload to ${site}?`,
      details: { look: 'list', lines: files.map((file) => redactor.clip(file, LIMITS.messageChars)) },
      choices: [
        { answer: 'conversation', label: 'Allow' },
        { answer: 'deny', label: 'Deny' },
      ],
    },
    isMoot: () => access.allowsUploadTo(site),
    remember: (answer) => answer === 'conversation' && access.grant({ kind: 'upload', site }),
  }
}

/** In `ask` mode, the first upload to a site needs a yes of its own. */
export function uploadCheck(files: string[]): Check {
  return async ({ op, conversation, services }, { document: { site } }) => {
    if (!site || conversation.access.allowsUploadTo(site)) return false
    const answer = await services.approvals.require(op, conversation, uploadRequest(conversation, site, files), {
      task: `approve an upload to ${site}`,
      remedy: 'Uploads need no approval when the setting sites.mode is any or allowlist.',
    })
    if (answer === 'deny') {
      const advice = 'Do not try again unless they ask.'
      throw new ToolError('BLOCKED_BY_POLICY', `The user denied this upload to ${site}. ${advice}`)
    }
    if (!conversation.access.allowsUploadTo(site)) throw approvalPending(`an upload to ${site}`)
    return true
  }
}
