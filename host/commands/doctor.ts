import { examine } from '../doctor/examine.ts'
import type { Finding } from '../setup/diagnosis/finding.ts'
import { findHome } from '../shared/home.ts'

const STATUS_WIDTH = 9
const LINK_WIDTH = 11

function linesOf({ link, status, detail, fix }: Finding): string {
  const text = (fix ? `${detail}\nFix: ${fix}` : detail).replaceAll('\n', `\n${' '.repeat(STATUS_WIDTH + LINK_WIDTH)}`)
  return (status === 'broken' ? 'BROKEN' : status).padEnd(STATUS_WIDTH) + link.padEnd(LINK_WIDTH) + text
}

export async function doctor({ json, via }: { json?: boolean; via?: string }): Promise<void> {
  const home = findHome()
  const checks = await examine(home, via)
  const firstBroken = checks.find(({ status }) => status === 'broken')
  process.exitCode = firstBroken ? 1 : 0
  if (json)
    return console.log(JSON.stringify({ ok: !firstBroken, firstBroken, checks, home: home.root, log: home.log }))
  const verdict = firstBroken
    ? `The first broken link is: ${firstBroken.link}. ${firstBroken.fix}`
    : 'Everything works.'
  console.log(`${checks.map(linesOf).join('\n')}\n\n${verdict}`)
}
