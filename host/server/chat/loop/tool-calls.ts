import { randomBytes } from 'node:crypto'
import type { ToolCallPart } from 'ai'
import { ToolError } from '../../../../protocol/errors.ts'
import type { Call } from '../../../../protocol/tools/index.ts'
import { parseCall } from '../../../../protocol/tools/parse-call.ts'
import { parseJson } from '../../../shared/json.ts'

/** `part` is fit to send back to any server, whatever the model wrote. */
export type ToolCall = { part: ToolCallPart } & ({ call: Call } | { call?: undefined; error: unknown })

/** Nine letters or digits: the one form that every server takes. */
function newId(): string {
  return randomBytes(5).toString('hex').slice(1)
}

/** Checks a call, and gives it an ID that no other has. `usedIds` gains that ID. */
export function understandCall(written: ToolCallPart, usedIds: Set<string>): ToolCall {
  const toolCallId = written.toolCallId && !usedIds.has(written.toolCallId) ? written.toolCallId : newId()
  usedIds.add(toolCallId)
  const name = written.toolName.trim().replace(/^functions\./, '')
  // Models encode their arguments twice, or leave them out.
  const args = typeof written.input === 'string' ? parseJson(written.input.trim() || '{}') : written.input
  const isObject = typeof args === 'object' && args !== null && !Array.isArray(args)
  const toolName = name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed'
  const part = { ...written, toolCallId, toolName, input: isObject ? args : {} }
  try {
    if (args === undefined)
      throw new ToolError('INVALID_ARGUMENT', 'The arguments were not valid JSON. Call again with one JSON object.')
    return { part, call: parseCall(name, args) }
  } catch (error) {
    return { part, error }
  }
}
