import type { Result, TabInfo } from '../../../protocol/result.ts'
import { estimateTokens } from '../../../protocol/text.ts'
import { stepContent, stepRemarks } from './batch-lines.ts'
import { fenceBlock, fenceInline, fenceQuotes } from './fence.ts'
import { aftermath, facts, remarks } from './own-lines.ts'
import { contentLines, documentLine, showsDocument } from './page-lines.ts'

const BATCH_TOKENS = 2_400
const LEAST_STEP_TOKENS = 500

function tabLine(tab: TabInfo): string {
  const marks = [
    tab.kind !== 'web' && `${tab.kind} preview`,
    tab.verified !== undefined && (tab.verified ? 'verified' : 'not verified'),
    tab.outdated && 'outdated',
    tab.thisPage && 'this page',
    tab.selected && 'selected',
    tab.discarded && 'discarded',
  ].filter(Boolean)
  return `${tab.tabId} ${marks.length > 0 ? `(${marks.join(', ')}) ` : ''}${fenceInline(documentLine(tab))}`
}

function headLines(result: Result, tool: string): string[] {
  const { error, tabId, steps = [] } = result
  const namesTab = tabId !== undefined && (showsDocument(result) || tool.startsWith('open'))
  const stated = [...(namesTab ? [`tab ${tabId}`] : []), ...facts(result)]
  if (!error) return result.tabs?.length ? [] : [(namesTab ? stated : ['ok', ...stated]).join(', ')]
  const failedStep = steps.findIndex((step) => !step.ok) + 1
  const where = failedStep > 0 && !/^step \d/i.test(error.message) ? ` in step ${failedStep}` : ''
  return [`${error.code}${where}: ${fenceQuotes(error.message)}`, aftermath(result), stated.join(', ')]
}

/** A result as compact text for a model: our own words, and one fence around what came from the page. */
export function renderResult(result: Result, tool: string): string {
  const head = [...headLines(result, tool), ...(result.tabs ?? []).map(tabLine)]
  const content = contentLines(result)
  const tail = remarks(result)
  if (result.steps) {
    tail.unshift(...stepRemarks(result.steps, tail))
    const left = BATCH_TOKENS - estimateTokens([...head, ...content, ...tail].join('\n'))
    const ofSteps = stepContent(result.steps, content, Math.max(left, LEAST_STEP_TOKENS))
    if (ofSteps.length > 0) content.unshift(...ofSteps, ...(content.length > 0 ? ['at the end:'] : []))
  }
  const fenced = [showsDocument(result) ? documentLine(result) : '', ...content].filter(Boolean).join('\n')
  return [...head, fenced && fenceBlock(fenced), ...tail].filter(Boolean).join('\n')
}
