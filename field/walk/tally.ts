import { table } from '../../bench/report.ts'
import { type Failure, KINDS, type Kind } from './judge/failure.ts'

/** What the walk of one app has counted. */
export class Tally {
  actions = 0
  /** The results whose warnings were judged. */
  results = 0
  /** Steps that the observer could not follow. */
  lost = 0
  /** Controls on screen, each counted once however often it is seen. */
  readonly onScreen = new Set<string>()
  readonly unlisted = new Set<string>()
  /** Listed controls that were on screen and were acted on. */
  readonly tried = new Set<string>()
  readonly unusable = new Set<string>()
  readonly failures: Failure[] = []

  count(kind: Kind): number {
    return this.failures.filter((failure) => failure.kind === kind).length
  }
}

const TARGETS = { listedAndUsable: 0.99, needless: 0.02 }

type Figures = { row: Record<string, number | string>; missed: string[] }

function percent(share: number): string {
  return Number.isNaN(share) ? 'none' : `${(share * 100).toFixed(1)}%`
}

function figuresOf(tallies: Tally[]): Figures {
  const sum = (of: (tally: Tally) => number): number => tallies.reduce((total, tally) => total + of(tally), 0)
  const [actions, results] = [sum((one) => one.actions), sum((one) => one.results)]
  const [controls, tried] = [sum((one) => one.onScreen.size), sum((one) => one.tried.size)]
  const served = (1 - sum((one) => one.unlisted.size) / controls) * (1 - sum((one) => one.unusable.size) / tried)
  const needless = sum((one) => one.count('needless')) / results
  const falseClaims = sum((one) => one.count('unsettled') + one.count('incomplete'))
  const timeouts = sum((one) => one.count('timeout'))
  const targets: [isMet: boolean, otherwise: string][] = [
    [falseClaims === 0, `False claims in the walk: ${falseClaims}.`],
    [timeouts === 0, `Timeouts in the walk: ${timeouts}.`],
    [served >= TARGETS.listedAndUsable, `Controls that were listed and usable: ${percent(served)}.`],
    [needless < TARGETS.needless, `Results with a needless warning: ${percent(needless)}.`],
  ]
  return {
    row: {
      actions,
      results,
      lost: sum((one) => one.lost),
      ...Object.fromEntries(KINDS.map((kind) => [kind, sum((one) => one.count(kind))])),
      controls,
      tried,
      'listed, usable': percent(served),
      'needless share': percent(needless),
    },
    missed: targets.flatMap(([isMet, otherwise]) => (isMet ? [] : otherwise)),
  }
}

/** A table with a row for each app and one for all, and a sentence for each target that they miss together. */
export function walkReport(tallies: Map<string, Tally>, wantedActions: number): { text: string; missed: string[] } {
  const all = figuresOf([...tallies.values()])
  const rows = [
    ...[...tallies].map(([name, tally]) => [name, ...Object.values(figuresOf([tally]).row)]),
    ['all', ...Object.values(all.row)],
  ].map((cells) => cells.map((cell) => cell.toLocaleString('en')))
  const short = [...tallies].filter(([, { actions }]) => actions < wantedActions)
  return {
    text: table(['app', ...Object.keys(all.row)], rows),
    missed: [
      ...short.map(([name, { actions }]) => `The walk in ${name} ended after ${actions} actions.`),
      ...all.missed,
    ],
  }
}
