import { spawn } from 'node:child_process'
import type { TestContext } from 'vitest'
import { linkByLines } from '../../host/transport/line-link.ts'
import { RELAY_METHODS, RELAYED_CLIENT_METHODS } from '../../protocol/relay-link.ts'
import type { Home } from './home.ts'

type Context = Pick<TestContext, 'onTestFinished'> & { home: Home }

/** Speaks to a relay with none of a real client's care: it sends no heartbeat. */
export async function bareClient({ home, onTestFinished }: Context, hello, handlers = {}) {
  const relay = spawn(process.execPath, [home.cli, 'relay'], { env: home.env, cwd: home.project })
  const { peer, closed } = linkByLines(
    { input: relay.stdout, output: relay.stdin },
    { local: RELAYED_CLIENT_METHODS, remote: RELAY_METHODS, handlers: { progress: () => {}, ...handlers } },
  )
  const close = () => relay.stdin.end() && closed
  onTestFinished(close)
  await peer.request('hello', { clientName: 'Far', ...hello })
  const call = async (tool, args = {}) => (await peer.request('call', { callId: 1, tool, args })).result
  return { call, close, closed }
}
