import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findBrowser } from '../../host/browser/find-browser.ts'
import { locationFor, locationsOn } from '../../host/setup/install/browsers.ts'
import { registrationsOf } from '../../host/setup/install/registration.ts'
import { scratchFolder } from './support/scratch.ts'

function registrations(browser, platform, env = {}) {
  const place = locationsOn({ platform, userHome: '/u', env }).find((place) => place.browser === browser)
  return place && registrationsOf(place)
}

test.each([
  ['Chrome', 'google-chrome', ['Google/Chrome'], 'Google\\Chrome'],
  ['Chromium', 'chromium', ['Chromium'], 'Chromium'],
  ['Edge', 'microsoft-edge', ['Microsoft Edge'], 'Microsoft\\Edge'],
  ['Brave', 'BraveSoftware/Brave-Browser', ['BraveSoftware/Brave-Browser', 'Google/Chrome'], 'Google\\Chrome'],
  ['Vivaldi', 'vivaldi', ['Vivaldi'], 'Google\\Chrome'],
  ['Arc', undefined, ['Arc/User Data', 'Google/Chrome'], 'Google\\Chrome'],
])('%s is registered where it looks on each platform', (browser, linux, mac, windows) => {
  const manifest = 'NativeMessagingHosts/dev.tabreins.host.json'
  expect(registrations(browser, 'linux')).toEqual(linux && [`/u/.config/${linux}/${manifest}`])
  expect(registrations(browser, 'linux', { XDG_CONFIG_HOME: '/x' })).toEqual(linux && [`/x/${linux}/${manifest}`])
  expect(registrations(browser, 'darwin')).toEqual(
    mac.map((name) => `/u/Library/Application Support/${name}/${manifest}`),
  )
  expect(registrations(browser, 'win32')).toEqual([
    `HKCU\\Software\\${windows}\\NativeMessagingHosts\\dev.tabreins.host`,
  ])
})

test('on Windows a user data folder needs every registry key, since it may be any browser', () => {
  expect(locationFor('/data', { platform: 'win32', userHome: '/u', env: {} }).registryKeys).toHaveLength(3)
})

test('TABREINS_BROWSER is a path or a command, and a wrong one is never replaced by another browser', () => {
  const folder = scratchFolder()
  for (const name of ['mine', 'chromium']) writeFileSync(join(folder, name), '', { mode: 0o755 })
  expect(findBrowser({ TABREINS_BROWSER: join(folder, 'mine') })).toBe(join(folder, 'mine'))
  expect(findBrowser({ TABREINS_BROWSER: 'mine', PATH: folder })).toBe(join(folder, 'mine'))
  expect(() => findBrowser({ TABREINS_BROWSER: 'missing', PATH: folder })).toThrow(/TABREINS_BROWSER names "missing"/)
})
