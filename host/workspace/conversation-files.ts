import { SavedFiles } from './files/saved-files.ts'
import type { Spool } from './files/spool.ts'

/** What a conversation keeps of its files from one call to the next. */
export class ConversationFiles {
  readonly saved = new SavedFiles()
  /** Where bytes wait until they are whole. */
  readonly spoolFolder: string
  /** The rows behind the file that `extract` wrote last, for a call that goes on from there. */
  lastRows: { path: string; spool: Spool; count: number } | undefined

  constructor(spoolFolder: string) {
    this.spoolFolder = spoolFolder
  }

  close(): void {
    this.lastRows?.spool.close()
    this.lastRows = undefined
  }
}
