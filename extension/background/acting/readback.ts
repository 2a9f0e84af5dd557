import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { clip, MASK } from '../../../protocol/text.ts'
import type { Operation } from '../operation.ts'

type Value = string | string[]
type Readback = { expected: Value; actual: Value | undefined; isRejected: boolean; secret?: boolean }

type Edit = { before: string; expected: string; actual: string; isEditor: boolean }

function essence(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase()
}

/** Tells a value that the page discarded from one that it only put in its own format. */
export function wasNotKept({ before, expected, actual, isEditor }: Edit): boolean {
  const [old, wanted, kept] = [essence(before), essence(expected), essence(actual)]
  // An emptied mask still shows its punctuation.
  if (kept === wanted) return wanted === '' && expected !== '' && actual === before
  const wasAddedToOld = isEditor && old !== '' && (kept === old + wanted || kept === wanted + old)
  return actual === before || kept === '' || wasAddedToOld
}

/** Reports what a field holds now against what it was given. `actual` is undefined if the field has gone. */
export function reportReadback(op: Operation, { expected, actual, isRejected, secret }: Readback): void {
  const show = (text: string): string => (secret && text ? MASK : clip(text, LIMITS.observedChars))
  const shown = (value: Value): Value => (typeof value === 'string' ? show(value) : value.map(show))
  if (actual === undefined) {
    op.report({ expected: shown(expected) })
    op.note('The page removed the field in answer, so its value could not be read back.')
    return
  }
  const matches = JSON.stringify(actual) === JSON.stringify(expected)
  op.report({ expected: shown(expected), actual: shown(actual), matches })
  if (!matches && isRejected) {
    throw new ToolError(
      'VALUE_REJECTED',
      'The page did not keep the value. Look for a message from it, or try another.',
    )
  }
}
