import { win32 } from 'node:path'
import { expect, test } from 'vitest'
import { macCommandOf } from '../../extension/background/cdp/mac-commands.ts'
import { requireVersion } from '../../host/browser/start-browser.ts'
import { clientsOn } from '../../host/setup/clients/catalog.ts'
import { isInAppPackage, isWsl } from '../../host/setup/install/surroundings.ts'
import { causeOf, mayLookAt } from '../../host/workspace/files/project.ts'

test.for([
  ['a', ['ctrl'], 'selectAll'],
  ['a', ['meta'], 'selectAll'],
  ['Z', ['meta'], 'redo'],
  ['y', ['ctrl'], 'redo'],
  ['Backspace', ['ctrl'], 'deleteWordBackward'],
  ['Backspace', ['meta'], 'deleteToBeginningOfLine'],
  ['End', ['shift', 'ctrl'], 'moveToEndOfDocumentAndModifySelection'],
  ['ArrowLeft', ['meta'], 'moveToBeginningOfLine'],
  ['a', [], undefined],
  ['a', ['ctrl', 'alt'], undefined],
])('on macOS, %s with %j brings the command %s', ([key, modifiers, command]) => {
  expect(macCommandOf({ key, modifiers })).toBe(command)
})

test('only on macOS does EPERM lead to the privacy settings', () => {
  expect(causeOf('EPERM', 'darwin')).toContain('Privacy & Security')
  expect(causeOf('EPERM', 'linux')).toBe('cannot be used (EPERM)')
})

test.for([
  ['darwin', '/Users/zo', {}, '/Users/zo/Library/Application Support/'],
  ['win32', 'C:\\Users\\zo', { APPDATA: 'D:\\Roaming' }, 'D:\\Roaming\\'],
  ['linux', '/home/zo', { XDG_CONFIG_HOME: '/settings' }, '/settings/'],
])('on %s, the editors keep their servers where that system has app data', ([platform, userHome, env, appData]) => {
  const fileOf = (client) =>
    clientsOn({ platform, userHome, env })
      .find(({ name }) => name === client)
      .file.replace(appData, '@')
      .replaceAll('\\', '/')
  expect([fileOf('vscode'), fileOf('claude-desktop')]).toEqual([
    '@Code/User/mcp.json',
    '@Claude/claude_desktop_config.json',
  ])
})

test.for([
  ['c:\\code\\shop\\a.png', true],
  ['D:\\a.png', true],
  ['\\\\server\\share\\a.png', false],
  ['//server/share/a.png', false],
  ['\\\\?\\UNC\\server\\share\\a.png', false],
  ['\\\\.\\pipe\\a', false],
])('on Windows, %s may be looked at: %s', ([path, isSafe]) => {
  expect(mayLookAt('C:\\code\\shop', win32.resolve('C:\\code\\shop', path), win32)).toBe(isSafe)
})

test('WSL is known by its variable or its kernel', () => {
  const linux = { platform: 'linux', env: {} }
  expect(isWsl(linux, '5.15.167.4-microsoft-standard-WSL2')).toBe(true)
  expect(isWsl({ ...linux, env: { WSL_DISTRO_NAME: 'Ubuntu' } }, '6.1.0')).toBe(true)
  expect(isWsl(linux, '6.1.0')).toBe(false)
  expect(isWsl({ platform: 'win32', env: { WSL_DISTRO_NAME: 'Ubuntu' } }, '10.0')).toBe(false)
})

test("a packaged app's private store is known by the real path", () => {
  const typed = 'C:\\Users\\zo\\AppData\\Local\\tabreins'
  expect(isInAppPackage(typed, 'C:\\Users\\zo\\AppData\\Local\\Packages\\App_1\\LocalCache\\Local\\tabreins')).toBe(
    true,
  )
  expect(isInAppPackage(typed, typed)).toBe(false)
})

test('each mode checks the version that it needs', () => {
  expect(() => requireVersion('Chrome/125.0.1.2', 'launch')).toThrow('--launch needs Chrome 126 or later')
  expect(() => requireVersion('HeadlessChrome/145.0.1.2', 'isolated')).toThrow('and this browser is 145')
  expect(() => requireVersion('Edg/146.0.1.2', 'isolated')).not.toThrow()
})
