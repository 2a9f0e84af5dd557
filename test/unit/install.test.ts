import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findBrowser } from '../../host/browser/find-browser.ts'
import { placesOn } from '../../host/install/browsers.ts'
import { launcherFor } from '../../host/install/launcher.ts'
import { scratchFolder } from './support/scratch.ts'

const placeOf = (browser, platform, env = {}) =>
  placesOn({ platform, userHome: '/u', env }).find((place) => place.browser === browser)

test('the launcher carries Node and the home folder through a bare PATH and any characters', () => {
  const home = join(scratchFolder(), `it's "ü" $HOME \`id\` \\ \n;`)
  mkdirSync(home)
  const script = join(home, 'host.cjs')
  writeFileSync(script, 'process.stdout.write(process.env.TABREINS_HOME)')
  const { name, text } = launcherFor('linux', { node: process.execPath, script, home })
  writeFileSync(join(home, name), text, { mode: 0o755 })
  expect(execFileSync(join(home, name), { env: { PATH: '' }, encoding: 'utf8' })).toBe(home)
})

test('the Windows launcher keeps percent signs and ampersands as text', () => {
  const { text } = launcherFor('win32', { node: 'C:\\node.exe', script: 'C:\\a&b\\host.js', home: 'C:\\100%' })
  expect(text).toContain('set "TABREINS_HOME=C:\\100%%"\r\n')
  expect(text).toContain('"C:\\a&b\\host.js"')
})

test('each platform has its own places', () => {
  expect(placeOf('Chrome', 'linux').folders).toEqual(['/u/.config/google-chrome/NativeMessagingHosts'])
  expect(placeOf('Edge', 'linux', { XDG_CONFIG_HOME: '/x' }).folders).toEqual([
    '/x/microsoft-edge/NativeMessagingHosts',
  ])
  expect(placeOf('Brave', 'darwin').folders).toContain(
    '/u/Library/Application Support/Google/Chrome/NativeMessagingHosts',
  )
  expect(placeOf('Vivaldi', 'win32').registryKey).toBe('HKCU\\Software\\Google\\Chrome\\NativeMessagingHosts')
  expect(placeOf('Arc', 'linux')).toBeUndefined()
})

test('TABREINS_BROWSER is a path or a command, and a wrong one is never replaced by another browser', () => {
  const folder = scratchFolder()
  for (const name of ['mine', 'chromium']) writeFileSync(join(folder, name), '', { mode: 0o755 })
  expect(findBrowser({ TABREINS_BROWSER: join(folder, 'mine') })).toBe(join(folder, 'mine'))
  expect(findBrowser({ TABREINS_BROWSER: 'mine', PATH: folder })).toBe(join(folder, 'mine'))
  expect(() => findBrowser({ TABREINS_BROWSER: 'missing', PATH: folder })).toThrow(/TABREINS_BROWSER names "missing"/)
})
