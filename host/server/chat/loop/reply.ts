import { z } from 'zod'
import { type CallPiece, callPieceSchema, joinPieces, type WrittenCall } from './call-pieces.ts'
import { ThinkTags, type Write } from './think-tags.ts'

const text = z.string().nullish()
const deltaSchema = z.object({
  content: text,
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  tool_calls: z.array(callPieceSchema).nullish(),
})
const chunkSchema = z.object({
  choices: z.array(z.object({ delta: deltaSchema.nullish(), finish_reason: text })).nullish(),
})

export type ModelReply = {
  text: string
  /** Servers that send `reasoning_content` want it back beside the tool calls that it led to. */
  reasoning: string
  calls: WrittenCall[]
  finishReason?: string
}

/** Reads a streamed reply, and passes its words on as they come. */
export async function readReply(
  chunks: AsyncIterable<unknown>,
  write: Write,
  onChunk: () => void,
): Promise<ModelReply> {
  const reply: ModelReply = { text: '', reasoning: '', calls: [] }
  const pieces: CallPiece[] = []
  const content = new ThinkTags((kind, words) => {
    if (kind === 'answer') reply.text += words
    write(kind, words)
  })
  for await (const chunk of chunks) {
    onChunk()
    const { delta, finish_reason } = chunkSchema.parse(chunk).choices?.[0] ?? {}
    const thought = delta?.reasoning_content || delta?.reasoning
    if (thought) write('thought', thought)
    reply.reasoning += delta?.reasoning_content ?? ''
    content.add(delta?.content || delta?.refusal || '')
    pieces.push(...(delta?.tool_calls ?? []))
    if (finish_reason) reply.finishReason = finish_reason
  }
  content.flush()
  return { ...reply, calls: joinPieces(pieces) }
}
