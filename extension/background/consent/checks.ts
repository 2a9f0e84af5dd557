import type { Keystroke } from '../../../protocol/keys.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { type Check, passGate } from '../guards/gate.ts'
import { focusedIn } from '../page/frame-tree.ts'
import { confirmCheck } from './confirm.ts'
import { lookOnlyCheck } from './look-only.ts'
import type { Step } from './step.ts'

/** What a step must pass on a restricted site. `own` are the tool's own checks. The question comes last. */
export function checksFor(step: Step, own: Check[] = []): Check[] {
  return [lookOnlyCheck(step), ...own, confirmCheck(step)]
}

function stepFor({ key, modifiers }: Keystroke): Omit<Step, 'at'> | undefined {
  const isChord = modifiers.includes('ctrl') || modifiers.includes('meta')
  if (key === 'Enter')
    return { gesture: isChord ? 'chord' : 'enter', doing: `press ${[...modifiers, key].join('+')} in` }
  if (key === ' ') return { gesture: 'space', doing: 'press Space on' }
  return key === 'Delete' ? { gesture: 'delete', doing: 'press Delete on' } : undefined
}

/** For keys that are about to go to whatever has the focus. True if the focus had to be judged, which may take long. */
export async function consentToKeys(context: ToolContext, strokes: Keystroke[]): Promise<boolean> {
  const { op, tab, conversation } = context
  const steps =
    conversation.access.restrictedTo('confirm').length > 0 ? strokes.flatMap((stroke) => stepFor(stroke) ?? []) : []
  const focused = async (): ReturnType<typeof focusedIn> => focusedIn(op, tab.documents, await tab.documents.main(op))
  for (const step of steps) await passGate(context, focused, [confirmCheck({ ...step, at: 'focus' })])
  return steps.length > 0
}
