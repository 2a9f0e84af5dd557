import axe from 'axe-core'
import { expect } from 'vitest'
import { until } from './until.ts'

const TABS_WITHOUT_PAUSE = 10

export const texts = (panel, selector) => () => panel.$$eval(selector, (all) => all.map((one) => one.textContent))
export const focused = (panel) => () =>
  panel.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent)

/** Goes round with Tab until the control of that name has the focus, and presses Enter. */
export async function pressByKeys(panel, name, key = 'Enter') {
  await until(`Tab to reach ${name}`, async () => {
    for (let presses = 0; presses < TABS_WITHOUT_PAUSE; presses++) {
      if ((await focused(panel)()) === name) return true
      await panel.keyboard.press('Tab')
    }
  })
  await panel.keyboard.press(key)
}

export async function expectAccessible(panel) {
  await panel.evaluate(axe.source)
  for (const value of ['light', 'dark']) {
    await panel.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }])
    const { violations, passes } = await panel.evaluate('axe.run()')
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${value} ${id}: ${html}`))).toEqual([])
    expect(passes.map(({ id }) => id)).toContain('color-contrast')
    const red = await panel.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)))
    expect(red > 128).toBe(value === 'light')
  }
  expect(await panel.$eval('main', (main) => main.scrollWidth - main.clientWidth)).toBe(0)
}
