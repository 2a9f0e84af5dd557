import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import { foldSpace, MASK } from '../../../protocol/text.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { type Acting, act } from '../actions/act.ts'
import { copyAll, fillEditor } from '../actions/editors.ts'
import { lostContent, wasNotKept } from '../actions/kept-value.ts'
import { typeText } from '../actions/keyboard.ts'
import { changeUnlessStale } from '../actions/late-input.ts'
import { clickHeld } from '../actions/pointer.ts'
import { reportLoss, reportReadback } from '../actions/readback.ts'
import { keepSecret } from '../actions/secrets.ts'
import { findReady, type Named } from '../actions/target.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import type { Step } from '../consent/step.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'

/** A box with three states may need to pass through one to reach another. */
const MOST_CLICKS = 2
/** Filling a box ticks it, which may act at once. */
const FILLING: Step = { gesture: 'choose', doing: 'set' }

function reportUnconfirmed(op: Operation, expected: string): void {
  op.report({
    expected: op.redactor.clip(expected, LIMITS.observedChars),
    partial: 'The editor draws only part of its text. That part agrees with the value; scroll it to check the rest.',
  })
}

/** Fills the held field as planned, and reads it back. */
async function fillHeld(
  context: ToolContext,
  document: PageDocument,
  value: string,
  plan: PageAnswer<'planFill'>,
): Promise<void> {
  const { op } = context
  const { kind, before, expected, secret } = plan
  if (secret) await keepSecret(context, document, value)
  const edit = async ({ reaction }: Acting): Promise<void> => {
    reaction.prefetch.push({ method: 'readValue', params: null })
    if (kind === 'toggle') return clickHeld(context, document, 'target')
    if (kind === 'editor') return fillEditor(context, document, expected)
    if (context.isFollowedByInput) reaction.shortcut = 'unseen'
    await changeUnlessStale(op, document, 'fillField', { value: expected })
  }
  let actual: string | undefined
  let isPartial = false
  for (let round = 0; round < MOST_CLICKS; round++) {
    if (kind !== 'done') await act(context, document, edit, { beginsInPage: true })
    const now = await document.call(op, 'readValue', null).catch(ignoring(op, 'STALE_FRAME'))
    actual = now && !now.removed ? now.actual[0] : undefined
    isPartial = now?.isPartial === true
    const isOnItsWay =
      actual !== undefined && actual !== before && actual !== expected && [before, actual].includes('mixed')
    if (kind !== 'toggle' || !isOnItsWay) break
  }
  if (isPartial && actual !== expected) {
    const whole = await copyAll(context, document)
    // Lines that are not in the value show that it was not kept, however many more there are.
    if (!whole && actual && foldSpace(expected).includes(foldSpace(actual))) return reportUnconfirmed(op, expected)
    actual = whole || actual
  }
  // The field may have put it in a form of its own. An old value that it fell back to is not the agent's.
  if (secret && actual && actual !== expected && actual !== before) await keepSecret(context, document, actual)
  const isRejected = actual !== undefined && wasNotKept({ before, expected, actual, isEditor: kind === 'editor' })
  reportReadback(op, { expected, actual, secret, isRejected })
  if (kind === 'field' && actual !== undefined && lostContent(expected, actual)) reportLoss(context)
}

/** The host gives the value only for the origin of the document that holds the field, and it goes to that document alone. */
async function fillStored(context: ToolContext, named: Named, name: string): Promise<void> {
  const { op, conversation } = context
  const [{ document }, { origin, isBox }] = await findReady(context, named, { step: FILLING }, (target) =>
    target.document.call(op, 'planSecret', null),
  )
  const value = await op.do(() => op.host.revealSecret(name, origin))
  conversation.update({ hasUsedStoredSecret: true })
  // Not as a common word: then it would be masked only where it stands as a value.
  conversation.vault.addEntered({ text: value }, document.site)
  // The page went on while a password manager was being unlocked.
  document.callAhead(op, 'planSecret', null)
  if (!isBox)
    return fillHeld(context, document, value, { ...(await document.call(op, 'planFill', { value })), secret: true })
  await act(context, document, async () => {
    await document.call(op, 'focus', { forTyping: true })
    await typeText(context, document, value, { onlyIntoSecrets: true })
  })
  op.report({ expected: MASK })
}

export async function fill(context: ToolContext, args: Omit<Arguments<'fill'>, 'tabId'>): Promise<void> {
  const { value = '', secret } = args
  if (secret !== undefined) return fillStored(context, args, secret)
  const [{ document }, plan] = await findReady(context, args, { step: FILLING }, (target) =>
    target.document.call(context.op, 'planFill', { value }),
  )
  await fillHeld(context, document, value, plan)
}
