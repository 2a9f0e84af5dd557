import { z } from 'zod'
import { isToolName } from '../../../../protocol/tools/index.ts'
import { parseJson } from '../../../shared/json.ts'

export const callPieceSchema = z.object({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
  /** Gemini signs its calls here, and wants the signature back. */
  extra_content: z.unknown().optional(),
})
export type CallPiece = z.infer<typeof callPieceSchema>

/** A tool call as the model wrote it. Any part may be empty or wrong. */
export type WrittenCall = { id: string; name: string; arguments: string; extra?: unknown }
type Growing = WrittenCall & { index: number | undefined }

function argumentsOf(piece: CallPiece): string {
  const given = piece.function?.arguments ?? ''
  return typeof given === 'string' ? given : JSON.stringify(given)
}

/** Servers give several calls one index, or none, and repeat a call's ID or name in each of its pieces. */
function callContinuedBy(piece: CallPiece, calls: Growing[]): Growing | undefined {
  const { id, index } = piece
  const inPlace = calls.filter((call) => call.index === (index ?? call.index))
  const call = inPlace.findLast((one) => one.id === id) ?? inPlace.at(-1)
  const name = piece.function?.name
  if (!call?.name || !name) return call
  if (id && call.id && id !== call.id) return undefined
  // Another name is the rest of this one, unless it is a tool's, or arguments came between them.
  if (name !== call.name) return !call.arguments && !isToolName(name) ? call : undefined
  const addsNothing = id === call.id && !argumentsOf(piece)
  return addsNothing || parseJson(call.arguments) === undefined ? call : undefined
}

/** Joins the streamed pieces of one reply's tool calls. */
export function joinPieces(pieces: CallPiece[]): WrittenCall[] {
  const calls: Growing[] = []
  for (const piece of pieces) {
    const name = piece.function?.name ?? ''
    let call = callContinuedBy(piece, calls)
    if (!call) {
      call = { index: piece.index ?? undefined, id: '', name: '', arguments: '' }
      calls.push(call)
    }
    call.id ||= piece.id ?? ''
    if (name !== call.name) call.name += name
    call.arguments += argumentsOf(piece)
    call.extra ??= piece.extra_content
  }
  return calls.filter((call) => call.name || call.arguments).map(({ index: _, ...call }) => call)
}
