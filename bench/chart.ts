import { bestPeer, figureOf, whole } from './report.ts'
import type { Entrant } from './rounds.ts'
import type { Task } from './tasks.ts'

const CHARTED = ['click', 'table-click', 'form', 'table-view', 'manual-view', 'table-find']
const [WIDTH, TOP, ROW, BAR] = [860, 62, 54, 200]
const COLUMNS = [
  { key: 'ms', heading: 'Milliseconds', x: 290 },
  { key: 'tokens', heading: 'Tokens', x: 580 },
] as const
const STYLE = `text{font:13px system-ui,sans-serif;fill:#1c1917}.quiet{fill:#6b6560;font-size:12px}.head{font-weight:600}
.ours{fill:#2563eb}.peer{fill:#a8a29e}.ground{fill:#fff}
@media(prefers-color-scheme:dark){text{fill:#e7e5e4}.quiet{fill:#a8a29e}.ours{fill:#60a5fa}.peer{fill:#6b6560}.ground{fill:#0d1117}}`

function text(x: number, y: number, words: string, kind: string = ''): string {
  return `<text x="${x}" y="${y}" class="${kind}">${words}</text>`
}

function bar(x: number, y: number, value: number, longest: number, kind: string): string {
  const width = Math.max(2, Math.round((value / longest) * BAR))
  return `<rect x="${x}" y="${y}" width="${width}" height="15" rx="2" class="${kind}"/>${text(x + width + 6, y + 12, whole(value))}`
}

/** An SVG of tabreins beside the fastest MCP peer in each task. Each pair of bars has a scale of its own. */
export function chart(entrants: Entrant[], tasks: Task[]): string {
  const ours = entrants.find(({ contender }) => contender.kind === 'ours')
  const charted = tasks.filter(({ id }) => CHARTED.includes(id))
  const rows = charted.flatMap(({ id, title }, index) => {
    const peer = bestPeer(entrants, id)
    const [mine, theirs] = [ours && figureOf(ours, id), peer && figureOf(peer, id)]
    if (!peer || !mine || !theirs) return []
    const y = TOP + index * ROW
    const bars = COLUMNS.flatMap(({ key, x }) => {
      const longest = Math.max(mine[key], theirs[key])
      return [bar(x, y, mine[key], longest, 'ours'), bar(x, y + 19, theirs[key], longest, 'peer')]
    })
    return [text(16, y + 12, title), text(16, y + 31, `against ${peer.contender.name}`, 'quiet'), ...bars]
  })
  const height = TOP + charted.length * ROW
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" height="${height}" role="img">
<title>Median time and tokens of tabreins and of the fastest MCP peer</title>
<style>${STYLE}</style>
<rect width="${WIDTH}" height="${height}" rx="8" class="ground"/>
<rect x="16" y="25" width="12" height="12" rx="2" class="ours"/>${text(34, 36, 'tabreins')}
<rect x="104" y="25" width="12" height="12" rx="2" class="peer"/>${text(122, 36, 'fastest MCP peer')}
${[...COLUMNS.map(({ heading, x }) => text(x, 36, heading, 'head')), ...rows].join('\n')}
</svg>
`
}
