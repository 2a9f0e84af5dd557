import type { Result } from '../../../protocol/result.ts'
import { estimateTokens } from '../../../protocol/text.ts'
import { declarationOf, isToolName } from '../../../protocol/tools/index.ts'
import { stepContent, stepRemarks } from './batch-lines.ts'
import { fenceBlock, fenceQuotes } from './fence.ts'
import { type OutputText, renderOutput } from './output.ts'
import { aftermath, facts, remarks } from './own-lines.ts'
import { contentLines, documentLine, showsDocument } from './page-lines.ts'

const BATCH_TOKENS = 2_400
const LEAST_STEP_TOKENS = 500

function headLines(result: Result, output: OutputText, tool: string): string[] {
  const { error, tabId, steps = [] } = result
  const opensTab = isToolName(tool) && declarationOf(tool).opensTab
  const namesTab = tabId !== undefined && (showsDocument(result, output) || opensTab)
  const stated = [...(namesTab ? [`tab ${tabId}`] : []), ...facts(result, output)]
  if (!error) {
    const needsOk = !namesTab && (stated.length > 0 || output.rows.length === 0)
    return [(needsOk ? ['ok', ...stated] : stated).join(', ')]
  }
  const failedStep = steps.findIndex((step) => !step.ok) + 1
  const where = failedStep > 0 && !/^step \d/i.test(error.message) ? ` in step ${failedStep}` : ''
  return [`${error.code}${where}: ${fenceQuotes(error.message)}`, aftermath(result), stated.join(', ')]
}

/** A result as compact text for a model: our own words, and one fence around what came from the page. */
export function renderResult(result: Result, tool: string): string {
  const output = renderOutput(result, tool)
  const head = [...headLines(result, output, tool), ...output.rows]
  const content = contentLines(result, output)
  const tail = remarks(result, output)
  if (result.steps) {
    tail.unshift(...stepRemarks(result.steps, tail))
    const left = BATCH_TOKENS - estimateTokens([...head, ...content, ...tail].join('\n'))
    const ofSteps = stepContent(result.steps, content, Math.max(left, LEAST_STEP_TOKENS))
    if (ofSteps.length > 0) content.unshift(...ofSteps, ...(content.length > 0 ? ['at the end:'] : []))
  }
  const fenced = [showsDocument(result, output) ? documentLine(result) : '', ...content].filter(Boolean).join('\n')
  return [...head, fenced && fenceBlock(fenced), ...tail].filter(Boolean).join('\n')
}
