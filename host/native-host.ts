// What the browser starts, once for each profile. Standard output belongs to native messaging.
import { findHome } from './home.ts'
import { openNativeBridge } from './native-bridge.ts'
import { ProfileHost } from './profile-host.ts'

const host = new ProfileHost({
  home: findHome(),
  name: process.env.TABREINS_PROFILE_NAME,
  send: openNativeBridge(process.stdin, process.stdout, {
    onMessage: (message) => host.receive(message),
    onClose: stop,
  }),
})

function stop(): void {
  void host.close().finally(() => process.exit())
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop)
