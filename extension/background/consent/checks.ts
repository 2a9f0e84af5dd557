import { ToolError } from '../../../protocol/errors.ts'
import type { Keystroke } from '../../../protocol/keys.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { type Check, passGate } from '../guards/gate.ts'
import { focusedIn } from '../page/frame-tree.ts'
import type { Gesture } from '../policy/risk.ts'
import { confirmCheck } from './confirm.ts'
import { lookOnlyCheck } from './look-only.ts'
import type { Step } from './step.ts'

const GESTURES: Record<string, Gesture> = { Enter: 'enter', ' ': 'space', Delete: 'delete', Backspace: 'delete' }
const INERT_KEYS = /^(Tab|Escape|Shift|Control|Alt|Meta)$/

/** What a step must pass on a restricted site. `own` are the tool's own checks. The question comes last. */
export function checksFor(step: Step, own: Check[] = []): Check[] {
  return [lookOnlyCheck(step), ...own, confirmCheck(step)]
}

function stepFor({ key, modifiers }: Keystroke): Step {
  const isChord = modifiers.includes('ctrl') || modifiers.includes('meta')
  const gesture = key === 'Enter' && isChord ? 'chord' : (GESTURES[key] ?? 'key')
  return { gesture, doing: `press ${[...modifiers, key === ' ' ? 'Space' : key].join('+')} in`, at: 'focus' }
}

/**
 * For keys that are about to go to whatever has the focus. If that is known to be a text field, only Enter can set
 * something off. True if the focus had to be judged, which may take long.
 */
export async function consentToKeys(
  context: ToolContext,
  strokes: Keystroke[],
  isInField: boolean = false,
): Promise<boolean> {
  const { op, tab, conversation } = context
  const judged = strokes.filter(({ key }) => (isInField ? key === 'Enter' : !INERT_KEYS.test(key)))
  const addresses = [...tab.documents.known].flatMap((document) => document.addresses)
  if (judged.length === 0 || !conversation.access.siteUnder('confirm', addresses)) return false
  if (strokes.some(({ key }) => key === 'Tab'))
    throw new ToolError(
      'INVALID_ARGUMENT',
      'On this site, press Tab in a call of its own, because each key is checked against the element that gets it.',
    )
  const focused = async (): ReturnType<typeof focusedIn> => focusedIn(op, tab.documents, await tab.documents.main(op))
  for (const stroke of judged) await passGate(context, focused, [confirmCheck(stepFor(stroke))])
  return true
}
