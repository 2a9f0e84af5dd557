import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { ownText } from '../text-kinds.ts'
import { argument } from './argument.ts'
import { declare } from './declaration.ts'
import {
  dialog,
  inFrame,
  inTab,
  optionalLocator,
  optionalName,
  optionalSelector,
  renderSavedFile,
  savedFileSchema,
} from './fields.ts'
import { line, own, type Rendering } from './rendering.ts'

export const tableSchema = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.string())),
  count: z.number(),
  complete: z.boolean(),
  path: ownText().optional(),
})

function rowText(cells: string[]): string {
  return cells.map((cell) => cell.replace(/[\\|]/g, '\\$&').replaceAll('\n', '\\n')).join('|')
}

function renderTable({ columns, rows, count, complete, path }: z.infer<typeof tableSchema>): Rendering {
  return {
    facts: [
      line`${count} ${own(count === 1 ? 'row' : 'rows')}`,
      complete ? line`complete` : line`NOT complete`,
      path ? line`saved to ${own(path)}` : undefined,
      path && rows.length < count ? line`${rows.length} shown` : undefined,
    ],
    content: [columns, ...rows].map((cells) => rowText(cells) || '""'),
  }
}

const collectingMs = (): number => LIMITS.collectMs - LIMITS.deadlineMs

export const DATA_TOOLS = {
  extract: declare({
    description:
      'Get a whole table, grid or list as rows. next is the pager control to follow. saveAs writes .csv or .json. If incomplete, call again.',
    effect: 'acts',
    risk: 'destructive',
    example: "t1abc --next 'text=Next' --save-as orders.csv",
    shape: {
      ...inTab,
      selector: argument(optionalSelector, 'the table or list, a part around it, or its rows (default: the main one)'),
      next: argument(optionalName, 'the "next page" or "load more" control, which is clicked until the end', {
        isElement: true,
      }),
      maxRows: argument(z.int().min(1).optional(), 'at most this many rows in this call'),
      saveAs: argument(optionalLocator, 'a .csv or .json file to write, from the project root', { isSavePath: true }),
      ...inFrame,
    },
    extraMs: collectingMs,
    output: { table: tableSchema },
    render: { table: renderTable },
    bulky: ['table'],
    icon: 'list',
    verbs: ['collect', 'Collecting', 'Collected'],
    summary: () => 'rows',
    savedPath: ({ table }) => table?.path,
  }),
  download: declare({
    description: 'Save a file by clicking selector or fetching url.',
    effect: 'acts',
    risk: 'destructive',
    example: "t1abc --selector 'text=Invoice' --save-as invoices/march.pdf",
    shape: {
      ...inTab,
      selector: argument(optionalSelector, 'what to click: a ref (e12), a CSS selector, or text=Save'),
      url: argument(optionalLocator, "the file's address (default: what the tab or frame shows)", { isAddress: true }),
      saveAs: argument(optionalLocator, 'a file or folder/ to write, from the project root (default: downloads/)', {
        isSavePath: true,
      }),
      dialog,
      ...inFrame,
    },
    check: ({ selector, url }) => (selector && url ? 'takes selector or url, not both' : undefined),
    extraMs: collectingMs,
    longestMs: LIMITS.longestDownloadMs,
    output: { file: savedFileSchema },
    render: { file: renderSavedFile },
    icon: 'file',
    verbs: ['download', 'Downloading', 'Downloaded'],
    summary: ({ selector, url }) => (selector ? undefined : (url ?? 'the file on show')),
    savedPath: ({ file }) => file?.path,
  }),
}
