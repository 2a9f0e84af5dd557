import { AGENT_BROWSER_TUNED } from './contenders/agent-browser.ts'
import { PLAYWRIGHT } from './contenders/playwright.ts'
import { OTHER_BUILD, TABREINS_CLI } from './contenders/tabreins.ts'
import { type Entrant, START } from './rounds.ts'
import { median, quantile } from './samples.ts'
import type { Task } from './tasks.ts'

export type Figure = { ms: number; low: number; high: number; tokens: number }
type Row = Pick<Task, 'id' | 'title' | 'target' | 'tenTimes'>

const START_ROW: Row = { id: START, title: 'Start to first page', target: { ratio: 0.75 } }
const SHELL_RATIO = 1.4
const TOOL_LIST_TOKENS = 3_700

export function figureOf(entrant: Entrant, id: string): Figure | undefined {
  const samples = entrant.samples.get(id)
  if (!samples) return undefined
  const times = samples.map(({ ms }) => ms)
  const tokens = median(samples.map((one) => one.tokens))
  return { ms: median(times), low: quantile(times, 0.25), high: quantile(times, 0.75), tokens }
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en')
}

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

export function verdict(isMet: boolean): string {
  return isMet ? 'met' : '**missed**'
}

/** The MCP peer with the lowest median in a task. */
export function bestPeer(entrants: Entrant[], id: string): Entrant | undefined {
  const msOf = (entrant: Entrant): number => figureOf(entrant, id)?.ms ?? Number.POSITIVE_INFINITY
  return entrants
    .filter((entrant) => entrant.contender.kind === 'mcp' && entrant.samples.has(id))
    .sort((one, other) => msOf(one) - msOf(other))[0]
}

/** Our ratio to the best peer among the tools that are on by default, where that is another. */
function withoutBatch(entrants: Entrant[], against: Entrant, id: string, ms: number): string {
  if (against.contender !== AGENT_BROWSER_TUNED) return ''
  const next = bestPeer(
    entrants.filter((entrant) => entrant !== against),
    id,
  )
  const base = next && figureOf(next, id)
  return base ? (ms / base.ms).toFixed(2) : ''
}

function targetRow(entrants: Entrant[], ours: Entrant, { id, title, target, tenTimes }: Row): string[][] {
  const playwright = entrants.find(({ contender }) => contender === PLAYWRIGHT)
  const against = tenTimes ? ours : id === START ? playwright : bestPeer(entrants, id)
  const [figure, base] = [figureOf(ours, id), against && figureOf(against, tenTimes ?? id)]
  if (!figure || !against || !base || !target) return []
  const ratio = figure.ms / base.ms
  const { ms = Number.POSITIVE_INFINITY, tokens } = target
  return [
    [
      title,
      tenTimes ? 'itself at 2,000' : against.contender.name,
      ratio.toFixed(2),
      target.ratio
        ? `${target.ratio} ${verdict(ratio <= target.ratio)}`
        : `${whole(ms)} ms ${verdict(figure.ms <= ms)}`,
      withoutBatch(entrants, against, id, figure.ms),
      whole(figure.tokens),
      tokens ? `${whole(tokens)} ${verdict(figure.tokens <= tokens)}` : '',
    ],
  ]
}

function shellRow(entrants: Entrant[], ours: Entrant, nodeStartMs: number): string[][] {
  const shell = entrants.find(({ contender }) => contender === TABREINS_CLI)
  const [figure, base] = [shell && figureOf(shell, 'click'), figureOf(ours, 'click')]
  if (!figure || !base) return []
  const ratio = figure.ms / (nodeStartMs + base.ms)
  const [against, target] = [
    `Node's start (${whole(nodeStartMs)} ms) and a click over MCP`,
    `${SHELL_RATIO} ${verdict(ratio <= SHELL_RATIO)}`,
  ]
  return [['A click from the shell', against, ratio.toFixed(2), target, '', whole(figure.tokens), '']]
}

/** Our medians as a part of the other build's. */
function againstBuild(ours: Entrant, other: Entrant, rows: Row[]): string {
  const ratios = rows.map(({ id, title }) => {
    const [figure, base] = [figureOf(ours, id), figureOf(other, id)]
    return [
      title,
      ...(['ms', 'tokens'] as const).map((what) => (figure && base ? (figure[what] / base[what]).toFixed(2) : '')),
    ]
  })
  return table(['Against the other build', 'Time ratio', 'Token ratio'], ratios)
}

/** Markdown tables: times, tokens, and our ratios beside their targets. */
export function report(entrants: Entrant[], tasks: Task[], nodeStartMs: number): string {
  const rows = [...tasks, START_ROW]
  const names = entrants.map(({ contender }) => contender.name)
  const cells = (show: (figure: Figure) => string): string[][] =>
    rows.map(({ id, title }) => [
      title,
      ...entrants.map((entrant) => figureOf(entrant, id)).map((figure) => (figure ? show(figure) : '')),
    ])
  const toolLists = entrants.map(({ toolListTokens }) => (toolListTokens ? whole(toolListTokens) : ''))
  const tables = [
    table(
      ['Median ms (middle half)', ...names],
      cells(({ ms, low, high }) => `${whole(ms)} (${whole(low)}–${whole(high)})`),
    ),
    table(['Tokens', ...names], [...cells(({ tokens }) => whole(tokens)), ['Tool list', ...toolLists]]),
  ]
  const ours = entrants.find(({ contender }) => contender.kind === 'ours')
  if (!ours) return tables.join('\n\n')
  const { toolListTokens = Number.NaN } = ours
  const listTarget = `${whole(TOOL_LIST_TOKENS)} ${verdict(toolListTokens <= TOOL_LIST_TOKENS)}`
  const targets = table(
    ['tabreins', 'Against', 'Time ratio', 'Target', 'Ratio without its batch', 'Tokens', 'Target'],
    [
      ...rows.flatMap((row) => targetRow(entrants, ours, row)),
      ...shellRow(entrants, ours, nodeStartMs),
      ['Tool list', '', '', '', '', whole(toolListTokens), listTarget],
    ],
  )
  const other = entrants.find(({ contender }) => contender === OTHER_BUILD)
  return [...tables, targets, ...(other ? [againstBuild(ours, other, rows)] : [])].join('\n\n')
}
