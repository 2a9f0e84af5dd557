import { type StepDetails, TIMELINE_LIMITS, type TimelineStep } from '../../../protocol/timeline.ts'

const EVENTS_A_STEP = 5

/** What one conversation has done, for the user. It lives as long as the service worker. */
export class Timeline {
  readonly steps: TimelineStep[] = []
  readonly details = new Map<number, StepDetails>()
  readonly #onChange: (step: TimelineStep) => void
  readonly #pictured: TimelineStep[] = []

  constructor(onChange: (step: TimelineStep) => void) {
    this.#onChange = onChange
  }

  begin(tool: string, text: string): TimelineStep {
    const step = { id: (this.steps.at(-1)?.id ?? 0) + 1, tool, text, startedAt: Date.now() }
    if (this.steps.push(step) > TIMELINE_LIMITS.steps) this.steps.shift()
    this.#onChange(step)
    return step
  }

  end(step: TimelineStep, outcome: Pick<TimelineStep, 'text' | 'errorCode'>, details: StepDetails): void {
    Object.assign(step, outcome, { durationMs: Date.now() - step.startedAt })
    this.details.set(step.id, details)
    this.details.delete(step.id - TIMELINE_LIMITS.details)
    this.#onChange(step)
  }

  /** An event between calls goes to the last one, which set it off. */
  addEvent(event: NonNullable<TimelineStep['events']>[number]): void {
    const step = this.steps.at(-1)
    const events = step?.events ?? []
    if (
      !step ||
      events.length >= EVENTS_A_STEP ||
      events.some(({ text, url }) => text === event.text && url === event.url)
    )
      return
    step.events = [...events, event]
    this.#onChange(step)
  }

  addThumbnail(step: TimelineStep, thumbnail: string): void {
    this.#setThumbnail(step, thumbnail)
    const oldest = this.#pictured.push(step) > TIMELINE_LIMITS.thumbnails ? this.#pictured.shift() : undefined
    if (oldest) this.#setThumbnail(oldest, undefined)
  }

  #setThumbnail(step: TimelineStep, thumbnail: string | undefined): void {
    const details = this.details.get(step.id)
    if (details) details.thumbnail = thumbnail
    step.hasThumbnail = details?.thumbnail !== undefined
    this.#onChange(step)
  }
}
