import type { LocateContext } from '../locate/context.ts'
import type { Activity } from '../settle/activity.ts'
import type { Baseline } from './baseline.ts'

/** The part of the session that it takes to read the page. */
export type ReadContext = LocateContext & {
  /** What the latest action worked on. */
  readonly action: { readonly target: Element | undefined }
  readonly activity: Activity
  readonly baseline: Baseline
  /** Where each offset that we handed out resumes. This keeps paging exact and cheap, even while the page changes. */
  readonly bookmarks: Map<string, WeakRef<Node>>
}
