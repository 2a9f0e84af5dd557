import { expect, test } from 'vitest'
import { chooseProfile } from '../../host/client/choose-profile.ts'
import { launchCommand } from '../../host/client/start-host.ts'

const host = (name, browser, launcherPid?) => ({ record: { name, browser, profileId: `id of ${name}`, launcherPid } })
const work = host('work', 'google-chrome')
const workOld = host('work-old', 'google-chrome')
const edge = host('microsoft-edge-1a2b', 'microsoft-edge')
const launched = host('scratch', 'chromium', 7)
const all = [work, workOld, edge, launched]

function outcome(hosts, wish, holders = []) {
  try {
    return chooseProfile(hosts, holders, wish)
  } catch (error) {
    return `${error.code}: ${error.message}`
  }
}

test.each([
  [{ browser: 'work' }, work],
  [{ browser: ' Work Old' }, workOld],
  [{ browser: 'edge' }, edge],
  [{ browser: 'Microsoft Edge' }, edge],
  [{ launch: true }, launched],
  [{ browser: 'a name that it had', profileId: 'id of work' }, work],
  [{ browser: 'work', profileId: 'from before a reinstall' }, work],
])('%j picks one profile', (wish, chosen) => {
  expect(outcome(all, wish)).toBe(chosen)
})

test('when several fit, they are listed', () => {
  expect(outcome(all, { browser: 'chrome' })).toMatch(/^AMBIGUOUS_BROWSER: .*: work, work-old\. /)
})

test('no other profile stands in for one that is not connected', () => {
  expect(outcome([workOld], { browser: 'work' })).toMatch(/^NOT_CONNECTED: .*work-old/)
  expect(outcome([workOld], { profileId: 'id of work' })).toMatch(/^NOT_CONNECTED/)
  expect(outcome([workOld], { browser: 'chrome', profileId: 'id of work' })).toMatch(/^NOT_CONNECTED/)
  expect(outcome([workOld], { launch: true })).toBeUndefined()
})

test('a conversation stays in the profile where it began', () => {
  expect(outcome(all, {}, [edge])).toBe(edge)
  expect(outcome(all, { browser: 'work' }, [edge])).toMatch(/^INVALID_ARGUMENT/)
  expect(outcome([edge], { launch: true }, [edge])).toMatch(/^INVALID_ARGUMENT/)
})

test.each([
  ['linux', {}, true],
  ['linux', { DISPLAY: ':0' }, false],
  ['linux', { WAYLAND_DISPLAY: 'wayland-0' }, false],
  ['darwin', {}, false],
])('on %s with %j, --launch is headless: %s', (platform, env, isHeadless) => {
  expect(launchCommand({ platform, env }).includes('--headless')).toBe(isHeadless)
})
