import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findBrowser } from '../../host/browser/find-browser.ts'
import { placesOn } from '../../host/install/browsers.ts'
import { scratchFolder } from './support/scratch.ts'

const placeOf = (browser, platform, env = {}) =>
  placesOn({ platform, userHome: '/u', env }).find((place) => place.browser === browser)

test('each platform has its own places', () => {
  expect(placeOf('Chrome', 'linux').folders).toEqual(['/u/.config/google-chrome/NativeMessagingHosts'])
  expect(placeOf('Edge', 'linux', { XDG_CONFIG_HOME: '/x' }).folders).toEqual([
    '/x/microsoft-edge/NativeMessagingHosts',
  ])
  expect(placeOf('Brave', 'darwin').folders).toContain(
    '/u/Library/Application Support/Google/Chrome/NativeMessagingHosts',
  )
  expect(placeOf('Vivaldi', 'win32').registryKeys).toContain('HKCU\\Software\\Google\\Chrome\\NativeMessagingHosts')
  expect(placeOf('Arc', 'linux')).toBeUndefined()
})

test('TABREINS_BROWSER is a path or a command, and a wrong one is never replaced by another browser', () => {
  const folder = scratchFolder()
  for (const name of ['mine', 'chromium']) writeFileSync(join(folder, name), '', { mode: 0o755 })
  expect(findBrowser({ TABREINS_BROWSER: join(folder, 'mine') })).toBe(join(folder, 'mine'))
  expect(findBrowser({ TABREINS_BROWSER: 'mine', PATH: folder })).toBe(join(folder, 'mine'))
  expect(() => findBrowser({ TABREINS_BROWSER: 'missing', PATH: folder })).toThrow(/TABREINS_BROWSER names "missing"/)
})
