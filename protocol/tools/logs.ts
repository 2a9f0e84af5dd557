import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { ownText } from '../text-kinds.ts'
import { argument } from './argument.ts'
import { declare } from './declaration.ts'
import { inTab, optionalName, query } from './fields.ts'
import { line } from './rendering.ts'

const logEntrySchema = z.object({
  text: z.string(),
  level: ownText().optional(),
  url: z.string().optional(),
  status: z.number().optional(),
  /** Absent on a line that stands for several loads, or marks a new page. */
  id: ownText().optional(),
  /** In epoch milliseconds. */
  at: z.number().optional(),
  method: z.string().optional(),
  ms: z.number().optional(),
  bytes: z.number().optional(),
  mocked: z.literal(true).optional(),
  detail: z.string().optional(),
})
export type LogEntry = z.infer<typeof logEntrySchema>

/** The page's own origin is left out of addresses, since most have it. */
function logRow({ id, level, text, url, ms, detail }: LogEntry, pageUrl: string): string {
  const isOwn = url && URL.canParse(pageUrl) && url.startsWith(`${new URL(pageUrl).origin}/`)
  const brief = isOwn ? text.replace(new URL(pageUrl).origin, '') : text
  if (detail !== undefined && !url) return `${id} ${level} ${detail}`
  const row = [id, level, brief, ms !== undefined && `${ms} ms`].filter(Boolean).join(' ')
  return detail === undefined ? row : `${row}\n${detail}`
}

export const logs = declare({
  description: "List console messages and requests. Pass id for one's stack, headers and bodies.",
  effect: 'reads',
  risk: 'readOnly',
  example: 't1abc --id r12',
  shape: {
    ...inTab,
    kind: argument(z.enum(['console', 'network']).optional(), 'only this kind of entry'),
    query: argument(
      query,
      'only entries that contain this, in any letter case; with id, where to start in a long body',
    ),
    limit: argument(z.int().min(1).max(LIMITS.logEntries).optional(), 'at most this many of the latest entries'),
    id: argument(optionalName, 'one entry, with its stack, object, or headers and bodies'),
  },
  output: { entries: z.array(logEntrySchema) },
  render: {
    entries: (entries, { url = '' }) => ({
      facts: [entries.length === 0 && line`no entries`],
      content: entries.map((entry) => logRow(entry, url)),
    }),
  },
  bulky: ['entries'],
  icon: 'eye',
  verbs: ['read', 'Reading', 'Read'],
  summary: () => 'the logs',
})
