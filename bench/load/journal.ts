import { join } from 'node:path'
import { JournalFiles } from '../../host/journal/files.ts'
import { Journal } from '../../host/journal/journal.ts'
import { Recorder } from '../../host/server/conversations/recorder.ts'
import { homeAt } from '../../host/shared/home.ts'
import { Redactor } from '../../protocol/redact.ts'
import { type Reply, resultSchema } from '../../protocol/result.ts'
import { parseCall } from '../../protocol/tools/parse-call.ts'
import { traceSchema } from '../../protocol/trace.ts'
import { McpClient } from '../mcp-client.ts'
import { FORM_FIELDS } from '../pages.ts'
import { table, verdict } from '../report.ts'
import { median, quantile } from '../samples.ts'
import type { Site } from '../site.ts'
import type { Stage } from '../stage.ts'

type Work = { title: string; page: Parameters<Site['urlOf']>[0]; tool: string; args: object }

const CALLS = 200
const TARGET_MS = 1
const FILLS = FORM_FIELDS.map(({ id, value }) => ({ tool: 'fill', selector: `#${id}`, value }))
const WORKS: Work[] = [
  { title: 'A click', page: 'counter', tool: 'click', args: { selector: '#add' } },
  { title: 'A view of a long table', page: 'table', tool: 'inspect', args: {} },
  { title: 'A form in one batch', page: 'form', tool: 'batch', args: { steps: FILLS } },
]

/** What the worker added to the last call's result, as the real host recorded it. */
async function lastTrace({ folder }: Stage): Promise<Reply['trace']> {
  const files = new JournalFiles(homeAt(folder).journal)
  const [newest] = await files.conversations()
  return traceSchema.parse([...(await files.read(newest?.id ?? '')).values()].at(-1))
}

/**
 * So small a time is lost in that of a whole call. So after each real call, the host's recorder is run here on the
 * call's result, and timed alone. It writes to real files.
 */
export async function journalCost(stage: Stage, site: Site): Promise<string> {
  const { cli, folder } = stage
  const command = { command: process.execPath, args: [cli, 'mcp', '--json'], env: { TABREINS_HOME: folder } }
  const mcp = await McpClient.start({ ...command, cwd: folder })
  const run = async (tool: string, args: object): Promise<Reply['result']> =>
    resultSchema.parse(JSON.parse(await mcp.call(tool, { ...args })))
  const journal = new Journal({ files: new JournalFiles(join(folder, 'timed-journal')), days: () => 1 })
  const recorder = new Recorder(journal, { id: 'timed', label: 'Bench', project: folder }, new Redactor())
  const rows: string[][] = []
  try {
    for (const { title, page, tool, args } of WORKS) {
      const { tabId } = await run('open', { url: site.urlOf(page) })
      const call = parseCall(tool, { tabId, ...args })
      await run(tool, call.args)
      const trace = await lastTrace(stage)
      const times: number[] = []
      while (times.length < CALLS) {
        const result = await run(tool, call.args)
        const startedAt = performance.now()
        recorder.begin(call).end({ result, trace })
        times.push(performance.now() - startedAt)
      }
      const [usual, slow] = [median(times), quantile(times, 0.95)]
      rows.push([title, usual.toFixed(2), slow.toFixed(2), `${TARGET_MS} ${verdict(usual < TARGET_MS)}`])
    }
  } finally {
    await mcp.close()
  }
  if (journal.problem) throw new Error(journal.problem)
  return table(['The journal adds to', 'Median ms', '95th percentile', 'Target'], rows)
}
