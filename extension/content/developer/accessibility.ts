import type Axe from 'axe-core'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import type { DeveloperContext } from './context.ts'
import { findingsOf } from './findings.ts'

const WEIGHTS = { critical: 4, serious: 3, moderate: 2, minor: 1 }
/** Advice on landmarks, which nearly every page would get. */
const SKIPPED_RULES = ['region', 'landmark-one-main', 'page-has-heading-one', 'bypass']
/** axe names an element again in a message of these kinds, or only restates the rule. */
const TELLING_CHECKS = /contrast|aria-|autocomplete|meta-viewport|valid-lang/

/** The worker injects axe-core into our world, when it is first needed. */
export function loadedAxe(): typeof Axe | undefined {
  const axe: typeof Axe | undefined = Object.getOwnPropertyDescriptor(globalThis, 'axe')?.value
  // It would answer any window that greets it, and the worker visits the frames itself.
  axe?.frameMessenger({ open: () => () => {}, post: () => false })
  return axe
}

function detailOf({ id }: Axe.Result, { any, all, none }: Axe.NodeResult): string {
  const checks = [...any, ...all, ...none]
  const [check] = checks
  if (!check || checks.length > 1 || !TELLING_CHECKS.test(id)) return ''
  const { fgColor, bgColor, contrastRatio, expectedContrastRatio } = check.data ?? {}
  return contrastRatio
    ? `: ${fgColor} on ${bgColor} is ${contrastRatio}:1, and needs ${expectedContrastRatio}`
    : `: ${check.message}`
}

export async function auditAccessibility(page: DeveloperContext): Promise<PageAnswer<'auditAccessibility'>> {
  const axe = loadedAxe()
  if (!axe) throw new Error('axe-core is not loaded.')
  const { violations, incomplete } = await axe.run(document, {
    iframes: false,
    preload: false,
    elementRef: true,
    selectors: false,
    resultTypes: ['violations', 'incomplete'],
    rules: Object.fromEntries(SKIPPED_RULES.map((rule) => [rule, { enabled: false }])),
  })
  const findings = violations.flatMap((violation) => {
    const { id, impact, help, nodes } = violation
    const faults = nodes.map((node) => ({ element: node.element, text: help + detailOf(violation, node) }))
    return findingsOf(page, id, WEIGHTS[impact ?? 'minor'], faults)
  })
  const undecided = incomplete
    .filter(({ id }) => id !== 'frame-tested')
    .map(({ id, nodes }) => `${id} (${nodes.length})`)
  return {
    findings,
    omissions: undecided.length > 0 ? [`Only a person can judge: ${undecided.slice(0, 5).join(', ')}.`] : [],
  }
}
