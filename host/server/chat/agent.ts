import type { EntryBody, Tokens } from '../../../protocol/chat.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import type { Home } from '../../shared/home.ts'
import type { HostConversation } from '../conversations/conversation.ts'
import type { Credentials } from '../conversations/credentials.ts'

export type Permission = Omit<Extract<EntryBody, { kind: 'permission' }>, 'kind' | 'chosen'>
export type Said = { role: 'user' | 'assistant'; text: string }

/** One message from the user, and the means to answer it. Once `signal` aborts, all of these do nothing. */
export type Turn = {
  /** The user's words, with what "this page" means. */
  prompt: string
  /** The turns before this one, from the transcript, for an agent that does not remember them. */
  history: Said[]
  signal: AbortSignal
  /** All that is shown gets masked. Text must be cut with this, since half a secret is no longer recognized. */
  redactor: Redactor
  /** Adds to the answer or the thought that is being written. */
  write(kind: 'answer' | 'thought', text: string): void
  /** Shows an entry. Another with the same `key` in this turn replaces it. */
  show(key: string, body: Extract<EntryBody, { kind: 'tool' | 'plan' | 'notice' }>): void
  /** Adds to the tokens that the turn has used. */
  count(tokens: Tokens): void
  /** Gives the option that the user chose, or undefined if the turn ended first. */
  ask(permission: Permission): Promise<string | undefined>
}

/** What either kind of agent looks like to a chat. There is one for each conversation, and it runs one turn at a time. */
export type ChatAgent = {
  /** Rejects with a message that tells the user what to do. It must be able to run again afterwards. */
  run(turn: Turn): Promise<void>
  close(): void
}

/** An ACP agent's own record of a conversation. */
export type AgentSession = { id: string; cwd: string }

export type AgentDeps = {
  conversation: HostConversation
  home: Home
  credentials: Credentials
  /** The session that has had every turn since it began, if there is one. It outlives the host. */
  session: { get(): AgentSession | undefined; set(session: AgentSession): void }
}
