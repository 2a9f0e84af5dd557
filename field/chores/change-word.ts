import type { Driver } from './driver.ts'

/** The job in each code editor: one word of a 400-line program changes, and nothing else. */
export const OLD_WORD = 'provisional'
export const NEW_WORD = 'final'

/**
 * Reads the editor's text and fills it in again with the word changed, as models do. If the result says that the text
 * is not whole, `replace` uses the editor's own search instead.
 */
export async function changeWord(driver: Driver, editor: string, replace: () => Promise<unknown>): Promise<void> {
  const { observed, partial } = (await driver.call('observe', { selector: editor })).result
  if (partial) return void (await replace())
  const text = observed?.value ?? observed?.text ?? ''
  await driver.call('fill', { selector: editor, value: text.replace(OLD_WORD, NEW_WORD) })
}
