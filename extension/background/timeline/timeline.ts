import { Emitter } from '../../../protocol/emitter.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import { type StepDetails, TIMELINE_LIMITS, type TimelineStep } from '../../../protocol/timeline.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'

const EVENTS_A_STEP = 5

/** What one conversation has done, for the user. It lives as long as the service worker. */
export class Timeline {
  readonly steps: TimelineStep[] = []
  readonly details = new Map<number, StepDetails>()
  /** Emits a step when it begins, ends or gains something. */
  readonly changed = new Emitter<TimelineStep>()
  readonly #redactor: Redactor
  readonly #pictured: TimelineStep[] = []

  constructor(redactor: Redactor) {
    this.#redactor = redactor
  }

  begin(tool: string, text: string): TimelineStep {
    const step = { id: (this.steps.at(-1)?.id ?? 0) + 1, tool, text, startedAt: Date.now() }
    if (this.steps.push(step) > TIMELINE_LIMITS.steps) this.steps.shift()
    this.changed.emit(step)
    return step
  }

  end(step: TimelineStep, outcome: Pick<TimelineStep, 'text' | 'errorCode'>, details: StepDetails): void {
    Object.assign(step, outcome, { durationMs: Date.now() - step.startedAt })
    // A slice would keep the whole of a long string alive.
    this.details.set(step.id, structuredClone(details))
    this.details.delete(step.id - TIMELINE_LIMITS.details)
    this.changed.emit(step)
  }

  /** An event between calls goes to the last one, which set it off. */
  addEvent(told: NonNullable<TimelineStep['events']>[number]): void {
    const redactor = this.#redactor
    const event = {
      ...told,
      text: redactor.redactMixed(told.text),
      url: told.url && redactor.redact(withoutCredentials(told.url)),
    }
    const step = this.steps.at(-1)
    const events = step?.events ?? []
    if (
      !step ||
      events.length >= EVENTS_A_STEP ||
      events.some(({ text, url }) => text === event.text && url === event.url)
    )
      return
    step.events = [...events, event]
    this.changed.emit(step)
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
    this.changed.emit(step)
  }
}
