import type { Driver } from './driver.ts'

/** The job in each code editor: one word of a 400-line program changes, and nothing else. */
export const OLD_WORD = 'provisional'

export async function changeWord(driver: Driver, selector: string, replace: string): Promise<void> {
  await driver.call('edit_text', { selector, find: OLD_WORD, replace })
}
