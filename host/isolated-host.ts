// What a client starts, detached, for isolated conversations. It exits with the last of them.
import { findHome } from './home.ts'
import { IsolatedHost } from './isolated/host.ts'
import { logTo } from './log.ts'

logTo(findHome().log)
let isStopping = false
const host = new IsolatedHost(findHome(), stop)

function stop(): void {
  if (isStopping) return
  isStopping = true
  void host.close().finally(() => process.exit())
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop)
