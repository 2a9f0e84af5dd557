import { ToolError } from '../../../protocol/errors.ts'
import type { Operation } from '../base/operation.ts'
import type { Tab } from './tab.ts'

const EDITS_ANSWER_MS = 500

/** `field` is empty if it has no name, or the page is too busy to say. */
export function userEditError(op: Operation, field: string): ToolError {
  const where = field ? `The field ${op.redactor.quote(field)}` : 'The page'
  const advice = 'Open another tab, or ask the user to save or clear it.'
  return new ToolError('UNSAVED_CHANGES', `${where} holds what the user typed, which would be lost. ${advice}`)
}

/** The name of a field that still holds what the user typed. A page that does not answer may have one, if they typed. */
export async function editedField(op: Operation, tab: Tab): Promise<string | undefined> {
  if (tab.isNew || tab.isCrashed) return undefined
  if (!tab.documents.top && (await op.do(() => chrome.tabs.get(tab.chromeId))).discarded) return undefined
  const asked = (await tab.documents.all(op)).map((document) =>
    op.within(EDITS_ANSWER_MS, document.call(op, 'userEdits', null)).then(
      (names) => (document.block ? names?.map(() => '') : names),
      () => [],
    ),
  )
  const answers = await Promise.all(asked)
  const [field] = answers.flatMap((names) => names ?? [])
  return field ?? (tab.wasEdited && answers.includes(undefined) ? '' : undefined)
}

export async function requireNoUserEdits(op: Operation, tab: Tab): Promise<void> {
  const field = await editedField(op, tab)
  if (field !== undefined) throw userEditError(op, field)
}
