import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import {
  isLocalhost,
  literalAddress,
  type NetworkPolicy,
  policyAllowing,
  portOf,
  type Refusal,
  refusalFor,
} from './network-policy.ts'

export type ConnectionOptions = {
  policy: NetworkPolicy
  /** The origins of a conversation's file previews, which no list applies to. */
  grantedOrigins(): string[]
  /** What the SDK or the command line has allowed for this conversation alone. */
  allowedSites?(): string[]
  onRefusal(refusal: Refusal): void
  resolve?(name: string): Promise<string[]>
  /** Connects to a numeric address, and gives up when the signal aborts. */
  dial?(address: string, port: number, signal: AbortSignal): Promise<Socket>
}

/** Dev servers listen on either. */
const LOOPBACK = ['127.0.0.1', '::1']
/** How long an address may stay silent before the next one is tried beside it. */
const HEAD_START_MS = 250
const DIAL_MS = 30_000

async function resolveWithSystem(name: string): Promise<string[]> {
  const answers = await lookup(name, { all: true })
  return answers.map(({ address }) => address)
}

async function dialTcp(address: string, port: number, signal: AbortSignal): Promise<Socket> {
  const socket = connect({ host: address, port, noDelay: true, allowHalfOpen: true })
  socket.setTimeout(DIAL_MS, () => socket.destroy(new Error('The connection timed out.')))
  await once(socket, 'connect', { signal }).catch((error: unknown) => {
    socket.destroy()
    throw error
  })
  return socket
}

/** The addresses that may be dialled for a URL: none if it is refused. A refused name is never looked up. */
async function permittedAddresses(url: URL, options: ConnectionOptions): Promise<string[]> {
  const { resolve = resolveWithSystem } = options
  const policy = policyAllowing(options.policy, options.allowedSites?.() ?? [], url)
  const isGranted = (origin: URL): boolean => origin.hostname === url.hostname && portOf(origin) === portOf(url)
  if (options.grantedOrigins().some((origin) => isGranted(new URL(origin)))) return ['127.0.0.1']

  let refusal = refusalFor(url, policy)
  if (!refusal) {
    const literal = literalAddress(url)
    if (literal) return [literal]
    if (isLocalhost(url)) return LOOPBACK
    const resolved = await resolve(url.hostname)
    refusal = refusalFor(url, policy, resolved)
    if (!refusal) return resolved
  }
  options.onRefusal(refusal)
  return []
}

/**
 * The first of the addresses to answer. One with no route must not hold up the others. Node's `autoSelectFamily` gives
 * an address up when it tries the next, and so fails on a slow line.
 */
async function dialFirst(addresses: string[], dial: (address: string) => Promise<Socket>): Promise<Socket> {
  const attempts: Promise<Socket>[] = []
  for (const address of addresses) {
    attempts.push(dial(address))
    const headStart = new Promise<undefined>((resolve) => setTimeout(resolve, HEAD_START_MS, undefined).unref())
    if (await Promise.race([Promise.any(attempts).catch(() => undefined), headStart])) break
  }
  const winner = await Promise.any(attempts)
  for (const attempt of attempts) attempt.then((socket) => socket !== winner && socket.destroy()).catch(() => {})
  return winner
}

/** Checks the name, resolves it once, and connects to an address of that very answer. Rejects if it may not or cannot. */
export async function connectPinned(url: URL, options: ConnectionOptions, signal: AbortSignal): Promise<Socket> {
  const { dial = dialTcp } = options
  const addresses = await permittedAddresses(url, options)
  return dialFirst(addresses, async (address) => {
    signal.throwIfAborted()
    return dial(address, portOf(url), signal)
  })
}
