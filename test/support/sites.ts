import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect } from 'vitest'

/** Every name under .test leads to this machine, without counting as loopback. */
export const TEST_NAMES =
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.test. 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1'

/** The extension asks nothing in a browser that calls itself headless. This one passes for a browser with a user. */
export const ATTENDED = '--user-agent=Chrome'

export async function storedSites(home) {
  return JSON.parse(await readFile(join(home.path, 'config.json'), 'utf8')).sites
}

export async function notifications(user) {
  return Object.keys(await user.evaluate(() => chrome.notifications.getAll()))
}

export function expectBlocked(result, setting) {
  expect(result.error).toMatchObject({ code: 'BLOCKED_BY_POLICY', message: expect.stringContaining(setting) })
}

/** Presses a button of the real side panel, once it is there. */
export async function press(panel, name) {
  await panel.locator(`::-p-aria([name="${name}"][role="button"])`).click()
}
