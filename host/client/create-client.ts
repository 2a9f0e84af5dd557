import { VIA_VARIABLE } from '../../protocol/relay-link.ts'
import { type Caller, Client, type ClientOptions } from './client.ts'
import { RemoteClient } from './remote/remote-client.ts'

/** `via` leads to a relay on the browser's machine. An agent that the panel has started is on that machine already. */
export function createClient({ via = process.env[VIA_VARIABLE], ...options }: ClientOptions): Caller {
  return via?.trim() && options.credential === undefined ? new RemoteClient(via.trim(), options) : new Client(options)
}
