// What the browser starts, once for each profile. Standard output belongs to native messaging.

import { LAUNCHER_VARIABLE } from '../../protocol/client-link.ts'
import { openNativeBridge } from '../native-bridge.ts'
import { ProfileHost } from '../server/profile-host.ts'
import { clientLines } from '../setup/install/client-lines.ts'
import { replacementCheck } from '../setup/install/replacement.ts'
import { findHome } from '../shared/home.ts'
import { crashOf, LINK_CLOSED, openLog } from '../shared/log.ts'
import { warmUpFromFirstCall } from '../shared/warm-up.ts'

const WATCH_MS = 500

const home = findHome()
const log = openLog(home.log)
process.on('uncaughtExceptionMonitor', (error) => log(crashOf(error)))
const isReplaced = replacementCheck()
let isStopping = false

const host = new ProfileHost({
  home,
  log,
  clientLines: () => clientLines(home),
  launcherPid: Number(process.env[LAUNCHER_VARIABLE]) || undefined,
  serveCommand: async (stream) => (await import('../client/cli/serve-command.ts')).serveCommand(stream),
  send: openNativeBridge(process.stdin, process.stdout, {
    onMessage: (message) => host.receive(message),
    onClose: () => stop(LINK_CLOSED),
  }),
})
warmUpFromFirstCall()

function stop(why: string): void {
  if (isStopping) return
  isStopping = true
  if (host.listening) log({ event: 'stopped', why })
  void host.close().finally(() => process.exit())
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop(signal))

// A host that is outdated or cannot be found exits once it is idle. The extension then starts a new one.
setInterval(() => {
  if (host.isBusy) return
  if (isReplaced()) stop('its files or its Node were replaced')
  else if (host.listening?.canBeFound === false) stop('its socket was removed')
}, WATCH_MS).unref()
