import { Operation } from '../../../extension/background/base/operation.ts'
import { PolicyStore } from '../../../extension/background/policy/policy-store.ts'
import { Registry } from '../../../extension/background/registry/registry.ts'
import { NO_STORE } from '../../../extension/background/storage/record-store.ts'
import { Redactor } from '../../../protocol/redact.ts'
import { policyOf, settingsSchema } from '../../../protocol/settings.ts'

// Parts of the worker that need no browser, built as worker.ts builds them.

// The worker runs in Chrome, which has this. Node 20 does not.
Promise.withResolvers ??= () => {
  const settlers = {}
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }))
  return { promise, ...settlers }
}

export const INFO = { id: 'one', label: 'One' }

export function startOperation({ ms = 15_000, cancelled = new AbortController().signal } = {}) {
  const progress = []
  const run = {
    runId: 1,
    conversation: INFO,
    tool: 'click',
    deadline: Date.now() + ms,
    lastDeadline: Date.now() + 75_000,
  }
  const op = Operation.start(run, cancelled, { progress: (news) => progress.push(news) }, new Redactor())
  return { op, progress }
}

export function policyWith(settings = {}) {
  const policy = new PolicyStore()
  policy.set(policyOf(settingsSchema.parse(settings)))
  return policy
}

/** It can hold conversations, and no tabs. */
export async function newRegistry({ store = NO_STORE, policy = policyWith() } = {}) {
  const registry = new Registry({ store, policy })
  await registry.restored
  return registry
}
