import type { AssistantContent, FinishReason, StreamTextResult, ToolSet } from 'ai'
import type { Tokens } from '../../../../protocol/chat.ts'
import { ThinkTags, type Write, withoutThinking } from './think-tags.ts'

export type ReplyPart = Exclude<AssistantContent, string>[number]

/** The parts hold what the provider wants back in later requests, such as the signatures of reasoning. */
export type ModelReply = { parts: ReplyPart[]; finishReason: FinishReason; tokens?: Tokens }

/** Passes a reply's words on as they come. Rejects unless the provider has said that the reply is complete. */
export async function readReply(
  result: Pick<StreamTextResult<ToolSet, never>, 'fullStream' | 'steps'>,
  write: Write,
  onPart: () => void,
): Promise<ModelReply> {
  const text = new ThinkTags(write)
  try {
    for await (const part of result.fullStream) {
      onPart()
      if (part.type === 'error') throw part.error
      if (part.type === 'text-delta') text.add(part.text)
      if (part.type === 'reasoning-delta' && part.text) write('thought', part.text)
    }
  } finally {
    text.flush()
  }
  const [step] = await result.steps
  if (!step || step.finishReason === 'error' || (step.finishReason === 'other' && !step.rawFinishReason))
    throw new Error('The stream ended without a finish reason.')
  const { inputTokens: input, outputTokens: output = 0, inputTokenDetails } = step.usage
  const written = step.response.messages.flatMap(({ role, content }) =>
    role === 'assistant' && typeof content !== 'string' ? content : [],
  )
  const parts = written.flatMap((part): ReplyPart[] => {
    if (part.type === 'tool-call') {
      // The library has replaced arguments that are no JSON, and the model must hear of those.
      const asWritten = step.toolCalls[written.filter(({ type }) => type === 'tool-call').indexOf(part)]
      return [{ ...part, input: asWritten?.input }]
    }
    if (part.type !== 'text') return [part]
    const answer = withoutThinking(part.text)
    return answer.trim() ? [{ ...part, text: answer }] : []
  })
  const tokens = input ? { input, cached: inputTokenDetails.cacheReadTokens ?? 0, output } : undefined
  return { parts, finishReason: step.finishReason, tokens }
}
