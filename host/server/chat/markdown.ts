import type { EntryBody } from '../../../protocol/chat.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { Transcript } from './transcript.ts'

/** Titles and names come from pages, and stay text in the export. */
function plain(text: string): string {
  return foldSpace(text).replace(/[\\`*_[\]<>!#|&~]/g, '\\$&')
}

function blockOf(body: EntryBody): string {
  switch (body.kind) {
    case 'user': {
      const page = body.page ? `\n\nThis page: ${plain(body.page.title)} (${plain(body.page.url)})` : ''
      return `## You\n\n${body.text}${page}\n\n## ${plain(body.agentId)}`
    }
    case 'answer':
      // A viewer would fetch an image, and with it could carry page data out.
      return body.text
        .replace(/!\[/g, '!\\[')
        .replace(/<(?=img|image|video|audio|source|iframe|object|embed|link|script|style|svg)/gi, '&lt;')
    case 'thought':
      return ''
    case 'step':
      return `- ${plain(body.step.text)}${body.step.errorCode ? ` (${body.step.errorCode})` : ''}`
    case 'tool':
      return `- ${plain(body.title)}`
    case 'plan':
      return body.items.map(({ text, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${plain(text)}`).join('\n')
    case 'permission':
      return `- Asked to ${plain(body.title)}: ${plain(body.options.find(({ id }) => id === body.chosen)?.label ?? 'not answered')}`
    case 'notice':
      return `> ${plain(body.text)}`
  }
}

export function exportMarkdown({ title, entries }: Transcript): { fileName: string; markdown: string } {
  const blocks = [`# ${plain(title)}`, ...entries.map(({ body }) => blockOf(body))].filter(Boolean)
  const stem =
    title
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '')
      .toLowerCase() || 'conversation'
  return { fileName: `${stem}.md`, markdown: `${blocks.join('\n\n')}\n` }
}
