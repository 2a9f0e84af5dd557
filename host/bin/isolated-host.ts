// What a client starts, detached, for isolated conversations. It exits with the last of them.

import { IsolatedHost } from '../server/isolated/host.ts'
import { findHome } from '../shared/home.ts'
import { crashOf, openLog } from '../shared/log.ts'
import { warmUpFromFirstCall } from '../shared/warm-up.ts'

const home = findHome()
const log = openLog(home.log)
process.on('uncaughtExceptionMonitor', (error) => log(crashOf(error)))
let isStopping = false
const host = new IsolatedHost(home, log, stop, async (stream) =>
  (await import('../client/cli/serve-command.ts')).serveCommand(stream),
)
warmUpFromFirstCall()

function stop(): void {
  if (isStopping) return
  isStopping = true
  void host.close().finally(() => process.exit())
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop)
