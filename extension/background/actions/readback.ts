import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { MASK } from '../../../protocol/text.ts'
import type { Operation } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { lostKeys } from './kept-value.ts'

type Value = string | string[]
type Readback = { expected: Value; actual: Value | undefined; isRejected: boolean; secret?: boolean }

/** Reports what a field holds now against what it was given. `actual` is undefined if the field has gone. */
export function reportReadback(op: Operation, { expected, actual, isRejected, secret }: Readback): void {
  const show = (text: string): string => (secret && text ? MASK : op.redactor.clip(text, LIMITS.observedChars))
  const shown = (value: Value): Value => (typeof value === 'string' ? show(value) : value.map(show))
  if (actual === undefined) {
    op.report({ expected: shown(expected) })
    op.note('The page removed the field after the input, so its value could not be read back.')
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

/** A batch must not go on to send a value that has lost content. */
export function reportLoss({ op, hasNextStep }: ToolContext): void {
  const loss = 'The field kept only a part of the value'
  if (hasNextStep) throw new ToolError('VALUE_REJECTED', `${loss}, so the batch stopped. Try another value, or go on.`)
  op.note(`${loss}.`)
}

export function reportLostKeys(context: ToolContext, typed: string, entered: string | undefined): void {
  if (entered !== undefined && lostKeys(typed, entered)) reportLoss(context)
}
