import type { CallOptions } from '../../../protocol/client-link.ts'
import type { Reply } from '../../../protocol/result.ts'
import type { Arguments, Prepared, ToolName } from '../../../protocol/tools/index.ts'
import type { SecretStore } from '../../secrets/store.ts'
import type { ConversationFiles } from '../../workspace/conversation-files.ts'
import type { Attachments } from '../../workspace/files/attachments.ts'
import type { Disk } from '../../workspace/files/disk.ts'
import type { Destination } from '../../workspace/incoming-files.ts'
import type { FilePreviews } from '../../workspace/preview/file-previews.ts'

export type HostContext = {
  disk: Disk
  options: CallOptions
  previews: FilePreviews
  files: ConversationFiles
  attachments?: Attachments
  storedSecrets: SecretStore
}

export type Preparation<Given = unknown> = {
  /** Goes to the handler, which reads it with `preparedFor`. */
  prepared?: Given
  /** Time on top of the declaration's. */
  extraMs?: number
  readUpload?(file: number, offset: number): Promise<string>
  /** Where the file that the extension sends is to go. */
  destination?: Destination
  /** Runs once the extension has answered, unless the call was cancelled. `taken` is the reply's `forHostPart`. */
  finish?(reply: Reply, taken: unknown): Promise<Reply>
}

/** The host's own part in a tool, such as the work on files. It runs before the extension starts, and may refuse. */
export type HostPart<Name extends ToolName> = (
  args: Arguments<Name>,
  context: HostContext,
) => Promise<Preparation<Prepared<Name>>>
