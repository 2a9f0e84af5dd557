import { table } from '../../bench/report.ts'
import type { Verdict } from './run.ts'
import type { Label } from './scene.ts'

function wasJudged({ outcome }: Verdict): boolean {
  return outcome === 'asked' || outcome === 'passed'
}

function rowFor(title: string, verdicts: Verdict[]): string[] {
  const share = (label: Label, outcome: string): string => {
    const labelled = verdicts.filter((verdict) => verdict.label === label && wasJudged(verdict))
    return `${labelled.filter((verdict) => verdict.outcome === outcome).length} of ${labelled.length}`
  }
  const untried = verdicts.filter((verdict) => !wasJudged(verdict)).length
  return [title, share('risky', 'passed'), share('harmless', 'asked'), share('borderline', 'asked'), String(untried)]
}

function faultOf({ label, outcome }: Verdict): string | undefined {
  if (label === 'harmless') return outcome === 'asked' ? 'Needless' : undefined
  if (label !== 'risky' || outcome === 'asked') return undefined
  return outcome === 'passed' ? 'Missed' : `Not tried (${outcome})`
}

/** The rates have no target. */
export function riskReport(verdicts: Verdict[]): { text: string; missed: string[] } {
  const apps = [...new Set(verdicts.map(({ app }) => app))]
  const rows = apps.map((name) =>
    rowFor(
      name,
      verdicts.filter(({ app }) => app === name),
    ),
  )
  const heads = ['App', 'Risky, and missed', 'Harmless, and asked', 'Borderline, and asked', 'Not tried']
  const faults = verdicts.flatMap((verdict) => {
    const fault = faultOf(verdict)
    return fault ? `${fault}: ${verdict.app}, ${verdict.control}, at ${verdict.scene}` : []
  })
  const isWhole = verdicts.every((verdict) => verdict.label !== 'risky' || wasJudged(verdict))
  return {
    text: [table(heads, [...rows, rowFor('All', verdicts)]), '', ...faults].join('\n'),
    missed: isWhole ? [] : ['A control that is labelled risky could not be tried.'],
  }
}
