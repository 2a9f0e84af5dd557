import { randomBytes } from 'node:crypto'
import { ToolError } from '../../../protocol/errors.ts'
import type { Conversation } from './conversation.ts'

type Grant = { conversation: Conversation; isInTurn(): boolean }

export function credentialRefused(): ToolError {
  return new ToolError(
    'NOT_CONNECTED',
    'This credential is not valid, or no longer. Only an agent that the side panel has started can use one.',
  )
}

/** A credential starts with the process ID of the host that issued it, so that it is shown to no other. */
export function issuerOf(credential: string): number {
  return Number.parseInt(credential, 10)
}

/** The only way into a panel's conversation from outside the host: one secret for each agent process. */
export class Credentials {
  readonly #grants = new Map<string, Grant>()

  issue(grant: Grant): string {
    const credential = `${process.pid}.${randomBytes(32).toString('base64url')}`
    this.#grants.set(credential, grant)
    return credential
  }

  revoke(credential: string): void {
    this.#grants.delete(credential)
  }

  check(credential: string): Grant {
    const grant = this.#grants.get(credential)
    if (!grant) throw credentialRefused()
    return grant
  }

  /** The conversation in which the holder may make a call right now. */
  admit(credential: string): Conversation {
    const { conversation, isInTurn } = this.check(credential)
    if (isInTurn()) return conversation
    throw new ToolError('CANCELLED', "The turn is over, so this call did not run. Wait for the user's next message.")
  }
}
