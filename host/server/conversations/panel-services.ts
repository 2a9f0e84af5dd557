import { type StepNotice, TIMELINE_LIMITS } from '../../../protocol/timeline.ts'
import { stepOf } from '../../journal/views.ts'
import type { SecretStore } from '../../secrets/store.ts'
import type { JournalServices, SecretServices } from './extension-link.ts'
import type { Conversations } from './registry.ts'

/** The panel's views of the journal. With no panel open, a step costs no message. */
export function journalServices(conversations: Conversations, sendStep: (notice: StepNotice) => void): JournalServices {
  const { journal } = conversations
  let isWatched = false
  journal.changed.listen(
    (record) => isWatched && sendStep({ conversationId: record.conversation.id, step: stepOf(record) }),
  )
  return {
    watchSteps: (isWanted) => {
      isWatched = isWanted
    },
    steps: async ({ conversationId }) => (await journal.read(conversationId)).slice(-TIMELINE_LIMITS.steps).map(stepOf),
    stepDetails: async ({ conversationId, stepId }) => (await journal.read(conversationId, stepId))[0]?.details ?? null,
    records: () => journal.conversations(),
    deleteRecord: async ({ conversationId }) => {
      conversations.withId(conversationId)?.recorder.forget()
      await journal.delete(conversationId)
      return null
    },
  }
}

export function secretServices(store: SecretStore): SecretServices {
  return {
    listSecrets: () => store.list(),
    setSecret: (secret) => store.set(secret).then(() => store.list()),
    removeSecret: ({ name }) => store.remove(name).then(() => store.list()),
  }
}
