import { expect, test } from 'vitest'
import { FlowFiles } from '../../host/server/conversations/flow-files.ts'
import { localDisk } from '../../host/workspace/files/disk.ts'
import { scratchFolder } from './support/scratch.ts'

test("a file to upload must be in the project, among the chat's attachments, or saved by an earlier step", async () => {
  const attachments = { find: (path) => (path === 'attachments/a.pdf' ? path : undefined) }
  const state = { savePaths: new Map(), saved: new Set() }
  const files = new FlowFiles(state, { disk: localDisk(scratchFolder()), attachments })
  const upload = (path) => ({ call: { tool: 'upload', args: { paths: [path] } } })
  const download = { call: { tool: 'download', args: {} } }

  await expect(files.require([upload('attachments/a.pdf'), download, upload('b.pdf')])).resolves.toBeUndefined()
  await expect(files.require([upload('b.pdf'), download])).rejects.toMatchObject({ code: 'PATH_REFUSED' })
})
