import { once } from 'node:events'
import { connect } from 'node:net'
import { systemCode } from './system-error.ts'

/** macOS allows a socket's path 104 bytes with its closing zero, Linux 108. Node cuts a longer one off. */
export const SOCKET_PATH_BYTES: number = 103

/** Whether nobody listens there. A server that is only too busy to answer is alive. */
export async function isDeadSocket(path: string): Promise<boolean> {
  const probe = connect(path)
  try {
    await once(probe, 'connect')
    return false
  } catch (error) {
    return ['ENOENT', 'ECONNREFUSED'].includes(systemCode(error) ?? '')
  } finally {
    probe.destroy()
  }
}
