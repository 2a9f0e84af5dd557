import type { Reply, Result } from '../../../protocol/result.ts'
import { clip, MASK } from '../../../protocol/text.ts'
import type { Call } from '../../../protocol/tools/index.ts'
import { thumbnailOf } from '../browser/pictures.ts'
import { withoutSecrets } from '../reading/secrets.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { wordsFor } from './wording.ts'

const DETAIL_CHARS = 1_500
const VALUE_CHARS = 200
const THUMBNAIL_DELAY_MS = 30

/** What was entered is shown only where the field is known not to be secret, and only a read-back says that. */
function argumentLines(tool: string, args: object, result: Partial<Result>): string[] {
  const isPlain = result.expected !== undefined && result.expected !== MASK
  const isEntered = (name: string, value: unknown): boolean =>
    (name === 'value' && tool === 'fill') ||
    (name === 'text' && tool !== 'wait_for') ||
    (name === 'key' && String(value).length === 1) ||
    name === 'promptText'
  return Object.entries(args).flatMap(([name, value]): string[] => {
    if (name === 'steps' && Array.isArray(value)) {
      return value.map(
        ({ tool: stepTool, ...step }, index) =>
          `${stepTool}: ${argumentLines(stepTool, step, result.steps?.[index] ?? {}).join(', ')}`,
      )
    }
    return [
      `${name}: ${isEntered(name, value) && !isPlain ? MASK : clip(String(value).replace(/\/\/[^/]*@/, '//'), VALUE_CHARS)}`,
    ]
  })
}

function outcomeOf({ error, observed, changes, page, text, url }: Result): string {
  return (
    error?.message ??
    observed?.text ??
    (changes === '' ? 'Nothing changed.' : changes) ??
    page?.text ??
    text ??
    url ??
    ''
  )
}

/** Puts a call on the timeline. Returns the function that completes its step. */
export function recordStep({ timeline, secrets }: Conversation, call: Call): (reply: Reply) => void {
  const step = timeline.begin(call.tool, withoutSecrets(wordsFor(call), secrets))
  return ({ result, imageData }) => {
    const details = { call: argumentLines(call.tool, call.args, result).join('\n'), outcome: outcomeOf(result) }
    const { text, call: lines, outcome } = withoutSecrets({ text: wordsFor(call, result), ...details }, secrets)
    // A slice would keep the whole of a long string alive.
    const kept = structuredClone({ call: clip(lines, DETAIL_CHARS), outcome: clip(outcome, DETAIL_CHARS) })
    timeline.end(step, { text, errorCode: result.error?.code }, kept)
    if (!imageData || !result.image) return
    const { mimeType } = result.image
    // After the answer has reached the agent, so that the two do not compete for the processor.
    setTimeout(
      () => thumbnailOf(imageData, mimeType).then((thumbnail) => timeline.addThumbnail(step, thumbnail)),
      THUMBNAIL_DELAY_MS,
    )
  }
}
