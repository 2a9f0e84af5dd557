import type { Call, ToolName } from '../../../protocol/tools/index.ts'
import { prepareDownload } from './download.ts'
import { prepareExtract } from './extract.ts'
import type { HostContext, HostPart, Preparation } from './host-part.ts'
import { prepareOpenFile } from './open-file.ts'
import { prepareScreenshot } from './screenshot.ts'
import { prepareStorage } from './storage.ts'
import { prepareUpload } from './upload.ts'

const HOST_PARTS: { [Name in ToolName]?: HostPart<Name> } = {
  download: prepareDownload,
  extract: prepareExtract,
  open_file: prepareOpenFile,
  screenshot: prepareScreenshot,
  storage: prepareStorage,
  upload: prepareUpload,
}

/** Runs the host's part of a call, if its tool has one. */
export async function prepare<Name extends ToolName>(call: Call<Name>, context: HostContext): Promise<Preparation> {
  return (await HOST_PARTS[call.tool]?.(call.args, context)) ?? {}
}
