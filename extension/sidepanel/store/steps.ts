import { useLayoutEffect, useState } from 'preact/hooks'
import { type StepDetails, TIMELINE_LIMITS, type TimelineStep } from '../../../protocol/timeline.ts'
import { useStore } from './store.ts'

/** A burst of steps is drawn once. */
const DRAW_GAP_MS = 30

function withStep(steps: TimelineStep[], step: TimelineStep): TimelineStep[] {
  if (step.id > (steps.at(-1)?.id ?? 0)) return [...steps.slice(1 - TIMELINE_LIMITS.steps), step]
  const index = steps.findLastIndex(({ id }) => id === step.id)
  return index < 0 ? steps : steps.with(index, step)
}

/** A conversation's steps, oldest first and kept current. Undefined while they load. */
export function useSteps(conversationId: string): TimelineStep[] | undefined {
  const { worker } = useStore()
  const [peer, hasHost] = [worker.peer.value, worker.hasHost.value]
  const [steps, setSteps] = useState<TimelineStep[]>()
  useLayoutEffect(() => {
    // The journal is the host's. Until that is back, what has been shown stays.
    if (!hasHost) return setSteps((shown) => shown ?? [])
    let known: TimelineStep[] | undefined
    let isDue = false
    const draw = (): void => {
      isDue = false
      setSteps(known)
    }
    // The answer includes every step that was announced before it.
    void peer
      .request('steps', { conversationId })
      .catch(() => [])
      .then((answer) => {
        known = answer
        draw()
      })
    return worker.steps.listen((notice) => {
      if (!known || notice.conversationId !== conversationId) return
      known = withStep(known, notice.step)
      if (!isDue) setTimeout(draw, DRAW_GAP_MS)
      isDue = true
    })
  }, [peer, hasHost, conversationId])
  return steps
}

/** Undefined while they load or are not wanted, and null when they are no longer kept. */
export function useDetails(
  conversationId: string,
  step: TimelineStep,
  isWanted: boolean,
): StepDetails | null | undefined {
  const { worker } = useStore()
  const [details, setDetails] = useState<StepDetails | null>()
  useLayoutEffect(() => {
    if (!isWanted || step.durationMs === undefined) return setDetails(undefined)
    worker.peer.value
      .request('stepDetails', { conversationId, stepId: step.id })
      .then(setDetails, () => setDetails(null))
  }, [conversationId, step, isWanted])
  return details
}
