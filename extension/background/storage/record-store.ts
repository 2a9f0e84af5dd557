import {
  type HoldsRecord,
  holdsRecordSchema,
  type ProfileRecord,
  profileRecordSchema,
  type SecretsRecord,
  type SessionRecord,
  secretsRecordSchema,
  sessionRecordSchema,
} from './records.ts'
import { takeHandedSession } from './upgrade.ts'

type StoredRecords = { profile?: ProfileRecord; holds?: HoldsRecord; session?: SessionRecord; secrets?: SecretsRecord }

export type RecordStore = {
  load(): Promise<StoredRecords>
  /** Replaces the records that are given. */
  save(records: StoredRecords): Promise<unknown>
}

/** The profile and the holds outlive the browser. The rest outlives only the worker. */
export const BROWSER_STORE: RecordStore = {
  async load(): Promise<StoredRecords> {
    const [local, stored] = await Promise.all([chrome.storage.local.get(), chrome.storage.session.get()])
    return {
      profile: profileRecordSchema.safeParse(local.profile).data,
      holds: holdsRecordSchema.safeParse(local.holds).data,
      session: sessionRecordSchema.safeParse(stored.session ?? (await takeHandedSession())).data,
      secrets: secretsRecordSchema.safeParse(stored.secrets).data,
    }
  },
  save: ({ profile, holds, ...rest }) =>
    Promise.all([(profile || holds) && chrome.storage.local.set({ profile, holds }), chrome.storage.session.set(rest)]),
}

/** For isolated workers, which would all share one storage. A context never outlives its worker anyway. */
export const NO_STORE: RecordStore = { load: async () => ({}), save: async () => {} }
