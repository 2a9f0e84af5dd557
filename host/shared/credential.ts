import { randomBytes } from 'node:crypto'
import { ToolError } from '../../protocol/errors.ts'

export function credentialRefused(): ToolError {
  return new ToolError(
    'NOT_CONNECTED',
    'This credential is wrong or no longer valid. Only an agent that the side panel has started can use one.',
  )
}

/** A credential starts with the process ID of the host that issued it, so that it is shown to no other. */
export function issuerOf(credential: string): number {
  return Number.parseInt(credential, 10)
}

export function newCredential(): string {
  return `${process.pid}.${randomBytes(32).toString('base64url')}`
}
