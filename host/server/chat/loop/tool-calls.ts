import { randomBytes } from 'node:crypto'
import { ToolError } from '../../../../protocol/errors.ts'
import type { Call } from '../../../../protocol/tools/index.ts'
import { parseCall } from '../../../../protocol/tools/parse-call.ts'
import { parseJson } from '../../../shared/json.ts'
import type { WrittenCall } from './call-pieces.ts'

/** `name` and `arguments` are fit to send back to any server, whatever the model wrote. */
export type ToolCall = WrittenCall & ({ call: Call } | { call?: undefined; error: unknown })

/** Nine letters or digits: the one form that every server takes. */
function newId(): string {
  return randomBytes(5).toString('hex').slice(1)
}

/** Models leave empty arguments out, and encode them twice. */
function decode(text: string): unknown {
  const value = text.trim() ? parseJson(text) : {}
  return typeof value === 'string' ? parseJson(value) : value
}

function understand(written: WrittenCall): ToolCall {
  const name = written.name.trim().replace(/^functions\./, '')
  const args = decode(written.arguments)
  const isObject = typeof args === 'object' && args !== null && !Array.isArray(args)
  const echoed = {
    ...written,
    name: name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
    arguments: JSON.stringify(isObject ? args : {}),
  }
  try {
    if (args === undefined)
      throw new ToolError('INVALID_ARGUMENT', 'The arguments were not valid JSON. Call again with one JSON object.')
    return { ...echoed, call: parseCall(name, args) }
  } catch (error) {
    return { ...echoed, error }
  }
}

/** Each call checked, and with an ID that no other has. `usedIds` gains theirs. */
export function understandCalls(written: WrittenCall[], usedIds: Set<string>): ToolCall[] {
  return written.map((call) => {
    const id = call.id && !usedIds.has(call.id) ? call.id : newId()
    usedIds.add(id)
    return understand({ ...call, id })
  })
}
