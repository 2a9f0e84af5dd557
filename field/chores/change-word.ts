import type { Driver } from './driver.ts'

/** The job in each code editor: one word of a 400-line program changes, and nothing else. */
export const OLD_WORD = 'provisional'
export const NEW_WORD = 'final'

/** The editor's text, unless the results say that they cannot give all of it. */
async function wholeText(driver: Driver, selector: string): Promise<string | undefined> {
  const { observed, partial } = (await driver.call('observe', { selector })).result
  if (!partial) return observed?.value ?? observed?.text
  if (!partial.includes('read gives')) return undefined
  const read = (await driver.call('read', { selector })).result
  return read.partial ? undefined : read.text?.replace(/^```.*\n([\s\S]*)\n```$/, '$1')
}

/**
 * Reads the editor's text and fills it in again with the word changed, as models do. If the whole text is not to be
 * had, it opens the editor's own search.
 */
export async function changeWord(driver: Driver, selector: string): Promise<void> {
  const text = await wholeText(driver, selector)
  if (text !== undefined) return void (await driver.call('fill', { selector, value: text.replace(OLD_WORD, NEW_WORD) }))
  await driver.call('press_key', { selector, key: 'h', modifiers: ['ctrl'] })
  await driver.submit(
    [
      [{ role: 'textbox', label: 'Find' }, OLD_WORD],
      [{ role: 'textbox', label: 'Replace' }, NEW_WORD],
    ],
    /^Replace All/,
  )
}
