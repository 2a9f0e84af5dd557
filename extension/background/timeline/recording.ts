import type { Redactor } from '../../../protocol/redact.ts'
import type { Reply } from '../../../protocol/result.ts'
import type { Call } from '../../../protocol/tools/index.ts'
import { describeCall, describeOutcome, summarize } from '../../../protocol/tools/summary.ts'
import { thumbnailOf } from '../base/pictures.ts'
import type { Timeline } from './timeline.ts'

const THUMBNAIL_DELAY_MS = 30

/** Puts a call on the timeline. Returns the function that completes its step. */
export function recordStep(timeline: Timeline, redactor: Redactor, call: Call): (reply: Reply) => void {
  const step = timeline.begin(call.tool, summarize(call, undefined, redactor))
  return ({ result, imageData }) => {
    const details = { call: describeCall(call, result, redactor), outcome: describeOutcome(call, result) }
    timeline.end(step, { text: summarize(call, result, redactor), errorCode: result.error?.code }, details)
    if (!imageData || !result.image) return
    const { mimeType } = result.image
    // After the answer has reached the agent, so that the two do not compete for the processor.
    setTimeout(
      () => thumbnailOf(imageData, mimeType).then((thumbnail) => timeline.addThumbnail(step, thumbnail)),
      THUMBNAIL_DELAY_MS,
    )
  }
}
