import type { Result } from '../../../protocol/result.ts'
import { clip, estimateTokens } from '../../../protocol/text.ts'
import { renderOutput } from './output.ts'
import { facts, remarks } from './own-lines.ts'
import { contentLines } from './page-lines.ts'

const CUT_MARK = ' (cut; observe it alone for the rest)'
const REMARKS_TOKENS = 300

function shorten(text: string, tokens: number): string {
  let kept = text
  while (kept.length > 1 && estimateTokens(kept) > tokens) kept = clip(kept, Math.floor(kept.length * 0.8))
  return kept === text ? text : `${kept}${CUT_MARK}`
}

/** Short texts stay whole, and the long ones share what is left. */
function fitTogether(texts: string[], tokens: number): string[] {
  const fitted = [...texts]
  const bySize = texts
    .map((text, index) => ({ text, index, size: estimateTokens(text) }))
    .sort((a, b) => a.size - b.size)
  let left = tokens
  for (const [rank, { text, index, size }] of bySize.entries()) {
    const share = Math.floor(left / (texts.length - rank))
    fitted[index] = size <= share ? text : shorten(text, share - estimateTokens(CUT_MARK))
    left -= Math.min(size, share)
  }
  return fitted
}

/** What the steps read, within `tokens`. What the batch's own result repeats is left to that. */
export function stepContent(steps: Result[], said: string[], tokens: number): string[] {
  const texts = steps.flatMap((step, index) => {
    const lines = contentLines(step, renderOutput(step)).filter((line) => step.observed || !said.includes(line))
    return lines.length > 0 ? `step ${index + 1}: ${lines.join('\n')}` : []
  })
  return fitTogether(texts, tokens)
}

/** Our own words on the steps that have something to say. They hold inline fences, so lines are dropped, never cut. */
export function stepRemarks(steps: Result[], said: string[]): string[] {
  const lines = steps.flatMap((step, index) => {
    const output = renderOutput(step)
    return [facts(step, output).join(', '), ...output.rows, ...remarks(step, output)]
      .filter((line) => line && !said.includes(line))
      .map((line) => `step ${index + 1}: ${line}`)
  })
  let spent = 0
  const kept = lines.filter((line) => {
    spent += estimateTokens(line)
    return spent <= REMARKS_TOKENS
  })
  return kept.length < lines.length
    ? [...kept, `${lines.length - kept.length} more remarks on steps are left out.`]
    : kept
}
