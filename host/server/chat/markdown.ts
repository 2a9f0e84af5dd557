import { Marked } from 'marked'
import type { EntryBody } from '../../../protocol/chat.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { Transcript } from './transcript.ts'

/** Titles and names come from pages, and stay text in the export. */
function plain(text: string): string {
  return foldSpace(text)
    .replace(/[\\`*_[\]>!#|&~]/g, '\\$&')
    .replaceAll('<', '&lt;')
}

/** A viewer would fetch an image or what HTML names, and with it could carry page data out. Code stays as it is. */
function withNothingThatLoads(markdown: string): string {
  const risky = /!\[|<(?!https?:)(?=[a-z/!?])/gi
  const escaped = (found: string): string => (found === '<' ? '&lt;' : '!\\[')
  // Each escape gets a mark with its place, so that the parser can tell which of them lie in code.
  const marked = markdown.replace(/\ue000/g, '?').replace(risky, (found, at) => `${escaped(found)}\ue000${at}\ue000`)
  const parser = new Marked()
  const inCode = new Set<string | undefined>()
  parser.walkTokens(parser.lexer(marked), ({ type, raw }) => {
    if (type === 'code' || type === 'codespan') for (const [, at] of raw.matchAll(/\ue000(\d+)\ue000/g)) inCode.add(at)
  })
  return markdown.replace(risky, (found, at) => (inCode.has(`${at}`) ? found : escaped(found)))
}

function blockOf(body: EntryBody): string {
  switch (body.kind) {
    case 'user': {
      const page = body.page ? `\n\nThis page: ${plain(body.page.title)} (${plain(body.page.url)})` : ''
      const selection = body.selection ? `\n\n> ${plain(body.selection)}` : ''
      const files = body.files?.length ? `\n\nAttached: ${body.files.map(plain).join(', ')}` : ''
      return `## You\n\n${body.text}${page}${selection}${files}\n\n## ${plain(body.agentId)}`
    }
    case 'answer':
      return body.text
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
      if (body.retriedWith) return `## ${plain(body.retriedWith)}, trying again`
      return body.text && `> ${plain(body.text)}`
  }
}

export function exportMarkdown({ title, entries }: Transcript): { fileName: string; markdown: string } {
  const blocks = [`# ${plain(title)}`, ...entries.map(({ body }) => blockOf(body))].filter(Boolean)
  const stem =
    title
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '')
      .toLowerCase() || 'conversation'
  // As one document, since a fence that one block leaves open changes what is code in the next.
  return { fileName: `${stem}.md`, markdown: withNothingThatLoads(`${blocks.join('\n\n')}\n`) }
}
