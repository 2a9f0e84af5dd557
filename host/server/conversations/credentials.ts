import { ToolError } from '../../../protocol/errors.ts'
import { credentialRefused, newCredential } from '../../shared/credential.ts'
import type { HostConversation } from './conversation.ts'

type CredentialScope = { conversation: HostConversation; isInTurn(): boolean; onPresented(): void }

/** The only way into a panel's conversation from outside the host: one secret for each agent process. */
export class Credentials {
  readonly #scopes = new Map<string, CredentialScope>()

  issue(scope: CredentialScope): string {
    const credential = newCredential()
    this.#scopes.set(credential, scope)
    return credential
  }

  revoke(credential: string): void {
    this.#scopes.delete(credential)
  }

  check(credential: string): CredentialScope {
    const scope = this.#scopes.get(credential)
    if (!scope) throw credentialRefused()
    return scope
  }

  /** The holder may make calls only while a turn runs. */
  requireTurn(credential: string): void {
    if (this.check(credential).isInTurn()) return
    throw new ToolError('CANCELLED', "The turn is over, so this call did not run. Wait for the user's next message.")
  }
}
