import type { Reply } from '../../../protocol/result.ts'
import { TIMELINE_LIMITS } from '../../../protocol/timeline.ts'
import { thumbnailOf } from '../base/pictures.ts'

/** Until the answer has reached the agent, so that the two do not compete for the processor. */
const DELAY_MS = 30

/** Small copies of a conversation's latest screenshots, for the timeline. A picture is not masked, so none is stored. */
export class Thumbnails {
  readonly #byStep = new Map<number, Promise<string | undefined>>()

  add(stepId: number, { result: { image }, imageData }: Reply): void {
    if (!image || !imageData) return
    const later = new Promise((resolve) => setTimeout(resolve, DELAY_MS))
    this.#byStep.set(
      stepId,
      later.then(() => thumbnailOf(imageData, image.mimeType)).catch(() => undefined),
    )
    for (const oldest of [...this.#byStep.keys()].slice(0, -TIMELINE_LIMITS.thumbnails)) this.#byStep.delete(oldest)
  }

  of(stepId: number): Promise<string | undefined> | undefined {
    return this.#byStep.get(stepId)
  }
}
