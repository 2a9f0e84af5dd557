import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { openNativeBridge } from '../../host/native-bridge.ts'
import { homeAt } from '../../host/shared/home.ts'
import { readHostRecords } from '../../host/shared/host-records.ts'
import { LINK_VERSION } from '../../protocol/identity.ts'
import { FarEnd } from '../unit/support/far-end.ts'
import { Home } from './home.ts'

/** The built host in a process of its own, with the test in the browser's place. `far.runs` is all that a tab would get. */
export async function startBareHost() {
  const home = new Home()
  const child = spawn(process.execPath, [join(dirname(home.cli), 'native-host.js')], {
    env: home.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  onTestFinished(async () => {
    child.kill('SIGKILL')
    await exited
    await home.remove()
  })
  const far = new FarEnd(
    openNativeBridge(child.stdout, child.stdin, {
      onMessage: (message) => far.peer.receive(message),
      onClose: () => far.peer.close(new Error('The host has died.')),
    }),
  )
  const hello = { linkVersion: LINK_VERSION, version: '0', profileId: 'one', browser: 'Chromium', conversations: [] }
  await far.peer.request('hello', hello)
  const adverts = () => readHostRecords(homeAt(home.path))
  const [advert] = await adverts()
  /** A round trip over the native link, behind all that was sent before. */
  const ping = () => far.peer.request('readSettings', null)
  return { home, far, advert, adverts, input: child.stdin, exited, ping }
}
