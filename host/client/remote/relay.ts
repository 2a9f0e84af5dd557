import { ToolError } from '../../../protocol/errors.ts'
import { HEARTBEAT, type Hello, RELAY_METHODS, RELAYED_CLIENT_METHODS } from '../../../protocol/relay-link.ts'
import type { Home } from '../../shared/home.ts'
import { isSameSecret } from '../../shared/same-secret.ts'
import { VERSION } from '../../shared/version.ts'
import { type LineLink, linkByLines, type Streams } from '../../transport/line-link.ts'
import { remoteDisk } from '../../workspace/files/remote-disk.ts'
import { Client } from '../client.ts'

/** Serves one client from another machine until the link closes. Its conversation gets no folder of this machine. */
export async function relay(streams: Streams, home: Home, key?: string, onAdmitted?: () => void): Promise<void> {
  let client: Client | undefined
  const { disk, handlers } = remoteDisk(() => link.peer)
  const admitted = (): Client => {
    if (client) return client
    throw new ToolError('NOT_CONNECTED', 'The client did not send its greeting to the relay first.')
  }
  let openCalls = 0
  const silence = setTimeout(() => openCalls > 0 && streams.input.destroy(), HEARTBEAT.relayWaitsMs).unref()
  streams.input.on('data', () => silence.refresh())
  const watched = <Value>(work: Promise<Value>): Promise<Value> => {
    openCalls++
    return work.finally(() => openCalls--)
  }
  const greet = ({
    key: given = '',
    remote,
    clientName,
    defaultConversation,
    ...options
  }: Hello): { release: string } => {
    if (key !== undefined && !isSameSecret(given, key))
      throw new ToolError(
        'NOT_CONNECTED',
        'The relay refused this key. Copy the one that is in the file beside its socket.',
      )
    client ??= new Client({
      ...options,
      home,
      remote: { ...remote, disk },
      clientName: () => clientName,
      defaultConversation: defaultConversation === undefined ? undefined : () => defaultConversation,
    })
    onAdmitted?.()
    return { release: VERSION }
  }
  const link: LineLink<typeof RELAY_METHODS, typeof RELAYED_CLIENT_METHODS> = linkByLines(streams, {
    local: RELAY_METHODS,
    remote: RELAYED_CLIENT_METHODS,
    handlers: {
      ...handlers,
      hello: greet,
      ping: () => null,
      introduce: () => admitted().introduce(),
      call: ({ callId, tool, args, withinMs }, signal) =>
        watched(
          admitted().call(tool, args, {
            signal,
            withinMs,
            onProgress: (progress) => link.peer.notify('progress', { ...progress, callId }),
            onStep: (report) => link.peer.notify('flowStep', { ...report, callId }),
          }),
        ),
      refused: ({ tool, code }) => admitted().refuse(tool, new ToolError(code, '')),
      endNamed: () => admitted().endNamed(),
      close: () =>
        admitted()
          .close()
          .then(() => null),
    },
  })
  await link.closed
  await client?.close()
}
