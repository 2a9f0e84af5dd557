import { SavedFiles } from './files/saved-files.ts'
import type { Spool } from './files/spool.ts'

/** What a conversation keeps of its files from one call to the next. */
export class ConversationFiles {
  readonly saved = new SavedFiles()
  /** Where bytes wait until they are whole. */
  readonly spoolFolder: string
  /** By its path, the rows behind each file that a further call of `extract` may add to. */
  readonly unfinishedRows = new Map<string, { spool: Spool; count: number }>()

  constructor(spoolFolder: string) {
    this.spoolFolder = spoolFolder
  }

  close(): void {
    for (const { spool } of this.unfinishedRows.values()) spool.close()
    this.unfinishedRows.clear()
  }
}
