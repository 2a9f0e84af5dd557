import type { Approvals } from '../approvals/approvals.ts'
import type { Environment } from '../base/environment.ts'
import type { Operation } from '../base/operation.ts'
import type { PageDocument } from '../page/page-document.ts'
import type { PolicyEditor } from '../policy/policy-editor.ts'
import type { Ownership } from '../registry/ownership.ts'
import type { Registry } from '../registry/registry.ts'
import type { RequestRules } from '../registry/request-rules.ts'
import type { Selection } from '../registry/selection.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'

/** What every call may use. `worker.ts` builds each of these once. */
export type Services = {
  environment: Environment
  registry: Registry
  ownership: Ownership
  selection: Selection
  requestRules: RequestRules
  approvals: Approvals
  policyEditor: PolicyEditor
}

/** What it takes to ask a conversation's user, also while no call runs. */
export type ConversationContext = { readonly conversation: Conversation; readonly services: Services }

/** One call of one conversation. */
export type CallContext = ConversationContext & { readonly op: Operation }

/** A call, or one step of a batch, in the tab that it names. */
export type ToolContext = CallContext & {
  readonly tab: Tab
  /** The selector that will be observed once the action has settled. */
  readonly observes?: string
  /** In a batch: another step comes after this one, before the agent sees any result. */
  readonly hasNextStep?: boolean
  /** In a batch: more input follows this step, with no look at the page in between. */
  readonly isFollowedByInput?: boolean
  /** The browser had discarded the tab, so this call has just loaded its page again. */
  readonly wasRevived?: boolean
  /** The document that the action works in, once that is known. */
  actedIn?: PageDocument
  /** Set while input is being sent. It makes that the agent's again, after a wait in which it was the user's. */
  resumeInput?: (() => Promise<void>) | undefined
  /** The step that the user has just allowed, until its control has been found again. */
  allowedStep?: string | undefined
}
