// What the browser starts, once for each profile. Standard output belongs to native messaging.
import { LAUNCHER_VARIABLE } from '../protocol/client-link.ts'
import { findHome } from './home.ts'
import { openNativeBridge } from './native-bridge.ts'
import { ProfileHost } from './profile-host.ts'

const host = new ProfileHost({
  home: findHome(),
  launcherPid: Number(process.env[LAUNCHER_VARIABLE]) || undefined,
  send: openNativeBridge(process.stdin, process.stdout, {
    onMessage: (message) => host.receive(message),
    onClose: stop,
  }),
})

function stop(): void {
  void host.close().finally(() => process.exit())
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop)
