import { readFile, rm } from 'node:fs/promises'
import type { Session } from './contender.ts'
import { IMAGE } from './mcp-client.ts'
import { FORM_OUTCOME, PLAIN_ROWS, WANTED_ROW } from './pages.ts'
import type { PageName } from './site.ts'

/** The timed part of a sample, and the text that its results must hold. `check` is untimed, and throws on a failure. */
export type Attempt = { run(): Promise<string[]>; outcome: string; check?(): Promise<void> }

export type Task = {
  id: string
  title: string
  page: PageName
  /** Samples in each round. */
  samples: number
  /** Whether each sample needs the page loaded anew. */
  isFresh?: true
  /** Our time as a part of the best MCP peer's, or in milliseconds, and our tokens, at most. */
  target?: { ratio?: number; ms?: number; tokens?: number }
  /** The peers do not run this. Our ratio is to our own time in that task. */
  tenTimes?: string
  /** Untimed. Undefined if the contender has no route. `sample` counts from 1 on each load of the page. */
  prepare(session: Session, sample: number): Promise<Attempt | undefined>
}

function click(id: string, name: string, isLate: boolean = false): Task['prepare'] {
  const targets = new WeakMap<Session, string>()
  return async (session, sample) => {
    if (sample === 1) targets.set(session, (await session.target?.(id, name)) ?? `#${id}`)
    const outcome = `Count ${sample}.`
    return { outcome, run: () => session.click(targets.get(session) ?? '', isLate ? outcome : undefined) }
  }
}

function route(name: 'form' | 'knownForm' | 'look' | 'screenshot', outcome: string): Task['prepare'] {
  return async (session) => session[name] && { outcome, run: session[name] }
}

const findRow: Task['prepare'] = async ({ find }) => find && { outcome: 'Customer 343', run: () => find(WANTED_ROW) }

async function requireEveryRow(file: string): Promise<void> {
  const { size } = new Set((await readFile(file, 'utf8')).match(/INV-\d+/g))
  if (size !== PLAIN_ROWS) throw new Error(`${file} has ${size} rows.`)
  await rm(file)
}

const tableClick: Task = {
  id: 'table-click',
  title: 'Click in a 2,000-row table',
  page: 'table',
  samples: 5,
  target: { ratio: 0.75 },
  prepare: click('pay0', 'Pay'),
}
const tableView: Task = {
  id: 'table-view',
  title: 'First view of the table',
  page: 'table',
  samples: 1,
  target: { ratio: 0.1, tokens: 2_500 },
  prepare: route('look', 'INV-00003'),
}
const tableFind: Task = {
  id: 'table-find',
  title: 'Find one row',
  page: 'table',
  samples: 1,
  target: { ratio: 0.2, tokens: 120 },
  prepare: findRow,
}

function tenTimes(task: Task, ratio: number): Task {
  const title = `${task.title.replace('2,000-row ', '')}, 20,000 rows`
  return {
    ...task,
    id: `${task.id}-10x`,
    title,
    page: 'hugeTable',
    tenTimes: task.id,
    target: { ...task.target, ratio },
  }
}

export const TASKS: Task[] = [
  {
    id: 'click',
    title: 'Click and learn the outcome',
    page: 'counter',
    samples: 8,
    target: { ratio: 0.8, tokens: 40 },
    prepare: click('add', 'Add'),
  },
  {
    id: 'fetch',
    title: 'The same after a 300 ms fetch',
    page: 'counter',
    samples: 3,
    target: { ratio: 1 },
    prepare: click('save', 'Save', true),
  },
  tableClick,
  {
    id: 'form',
    title: 'Look at a form, fill, send, read',
    page: 'form',
    samples: 3,
    isFresh: true,
    target: { ratio: 0.9, tokens: 250 },
    prepare: route('form', FORM_OUTCOME),
  },
  {
    id: 'known-form',
    title: 'The same with selectors known',
    page: 'form',
    samples: 3,
    isFresh: true,
    prepare: route('knownForm', FORM_OUTCOME),
  },
  {
    id: 'form-view',
    title: 'Look at a small form',
    page: 'form',
    samples: 8,
    target: { ratio: 1.25, tokens: 150 },
    prepare: route('look', 'Postcode'),
  },
  tableView,
  {
    id: 'manual-view',
    title: 'First view of a 660 kB manual',
    page: 'manual',
    samples: 1,
    target: { ratio: 0.1, tokens: 2_500 },
    prepare: route('look', 'method3()'),
  },
  tableFind,
  {
    id: 'screenshot',
    title: 'Screenshot',
    page: 'form',
    samples: 5,
    target: { ratio: 1.25 },
    prepare: route('screenshot', IMAGE),
  },
  {
    id: 'extract',
    title: '10,000 rows to a file',
    page: 'plainTable',
    samples: 2,
    isFresh: true,
    target: { ms: 1_000, tokens: 300 },
    prepare: async ({ extract }) =>
      extract && { run: extract.run, outcome: '', check: () => requireEveryRow(extract.file) },
  },
  tenTimes(tableClick, 3),
  tenTimes(tableView, 3),
  tenTimes(tableFind, 12),
]
