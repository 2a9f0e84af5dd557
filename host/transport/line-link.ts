import { createInterface } from 'node:readline'
import type { Readable, Writable } from 'node:stream'
import { ToolError } from '../../protocol/errors.ts'
import { type Handlers, type Methods, Peer } from '../../protocol/rpc.ts'
import { parseJson } from '../shared/json.ts'

export type Streams = { input: Readable; output: Writable }
export type LineLink<Local extends Methods, Remote extends Methods> = {
  peer: Peer<Local, Remote>
  closed: Promise<void>
}

/** Makes a peer of two streams. A line that is no message, such as a login's greeting, is passed over. */
export function linkByLines<Local extends Methods, Remote extends Methods>(
  { input, output }: Streams,
  sides: { local: Local; remote: Remote; handlers: Handlers<Local> },
): LineLink<Local, Remote> {
  // Newer versions of Node end a line at these too.
  const asLine = (message: unknown): string =>
    `${JSON.stringify(message).replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`)}\n`
  const peer = new Peer({ ...sides, send: (message) => void output.write(asLine(message)) })
  // A greeting may lack its line end.
  output.on('error', () => input.destroy()).write('\n')
  createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })
    .on('line', (line) => peer.receive(parseJson(line)))
    .on('error', () => {})
  const closed = new Promise<void>((resolve) => {
    const end = (): void => {
      peer.close(new ToolError('CONNECTION_LOST', "The link to the browser's machine broke. Retry once it is back."))
      resolve()
    }
    input.on('end', end).on('close', end)
  })
  return { peer, closed }
}
