import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { explainAbsence } from '../../host/setup/diagnosis/absence.ts'
import { locationFor } from '../../host/setup/install/browsers.ts'
import { launcherPath } from '../../host/setup/install/launcher.ts'
import { register } from '../../host/setup/install/registration.ts'
import { recordSetup } from '../../host/setup/install/setup-record.ts'
import { homeAt } from '../../host/shared/home.ts'
import { LINK_CLOSED } from '../../host/shared/log.ts'
import { EXTENSION_ID } from '../../protocol/identity.ts'
import { scratchFolder } from './support/scratch.ts'

function put(file, content) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o755 })
}

const withExtension = (entry = {}) => ({ extensions: { settings: { [EXTENSION_ID]: { path: '/x', ...entry } } } })
const systemError = (code) => Object.assign(new Error(code), { code, syscall: 'connect' })

/** A Linux user's folders after setup, with Chrome closed and the extension on. */
async function afterSetup() {
  const user = scratchFolder()
  const machine = { platform: 'linux', userHome: user, env: {} }
  const home = homeAt(join(user, 'tabreins'))
  const chrome = join(user, '.config/google-chrome')
  put(launcherPath(home), '#!/bin/sh\necho no such library >&2; exit 3')
  put(join(home.extension, 'manifest.json'), '')
  await register(locationFor(chrome, machine), launcherPath(home))
  await recordSetup(home, [chrome])
  put(join(chrome, 'Profile 2/Preferences'), withExtension())
  put(join(chrome, 'Default/Preferences'), {})
  return {
    user,
    home,
    chrome,
    failures: [systemError('ECONNREFUSED')],
    manifest: join(chrome, 'NativeMessagingHosts/dev.tabreins.host.json'),
    save: (preferences) => put(join(chrome, 'Profile 2/Preferences'), preferences),
    open: (folder = chrome, pid = process.pid) => symlinkSync(`my-host-${pid}`, join(folder, 'SingletonLock')),
    log: (event, ago = 0) => put(home.log, { version: 1, time: new Date(Date.now() - ago), pid: 1, ...event }),
    async reason() {
      const { cause, fix } = await explainAbsence(home, this.failures, machine)
      return `${cause} ${fix}`
    },
  }
}

function onlyIn(folder) {
  return (it) => {
    it.save({})
    put(join(it.user, folder, 'Default/Preferences'), withExtension())
  }
}

function running(change = () => {}) {
  return (it) => {
    it.open()
    change(it)
  }
}

test.each([
  ['a closed browser', () => {}, /^Chrome is not running\. Start it\.$/],
  ['the lock of a browser that was killed', (it) => it.open(it.chrome, 2 ** 30), /^Chrome is not running/],
  ['no extension', (it) => it.save({}), /not loaded in Chrome\. .*Load unpacked.*tabreins\/extension/],
  ['an extension that is off', (it) => it.save(withExtension({ disable_reasons: [1] })), /turned off in Chrome/],
  ['one that is off in an older browser', (it) => it.save(withExtension({ disable_reasons: 1 })), /turned off/],
  ['no manifest', (it) => rmSync(it.manifest), /not registered with Chrome\. Run `tabreins setup`/],
  ['a damaged manifest', (it) => put(it.manifest, '{'), /manifest for Chrome is damaged/],
  ['a launcher that is gone', (it) => rmSync(launcherPath(it.home)), /launcher\.sh is missing/],
  ['a launcher that fails', running(), /exit code 3: no such library\. Run `tabreins setup` again/],
  ['a browser installed since', onlyIn('.config/vivaldi'), /not registered with Vivaldi/],
  ['a Snap', onlyIn('snap/chromium/common/chromium'), /^Chromium \(Snap\) cannot be used.*\.deb/],
  ['a Flatpak', onlyIn('.var/app/com.google.Chrome/config/google-chrome'), /^Chrome \(Flatpak\) cannot be used/],
  ['a sandbox', (it) => it.failures.push(systemError('EPERM')), /may not connect .*outside its sandbox/],
  ['a stopped worker', running((it) => it.log({ event: 'stopped', why: LINK_CLOSED })), /comes back by itself/],
  ['an old entry in the log', running((it) => it.log({ event: 'stopped', why: LINK_CLOSED }, 60_000)), /exit code 3/],
  ['a refused extension', running((it) => it.log({ event: 'refused', reason: 'Old. Update.' })), /^Old\. Update\.$/],
])('the reason for no connection names %s', async (_what, change, expected) => {
  const it = await afterSetup()
  change(it)
  expect(await it.reason()).toMatch(expected)
})

test('a client with another home folder than the browser is told which to use', async () => {
  const { user, home } = await afterSetup()
  const { fix } = await explainAbsence(homeAt(join(user, 'other')), [], { platform: 'linux', userHome: user, env: {} })
  expect(fix).toContain(`Set TABREINS_HOME to ${home.root} `)
})
