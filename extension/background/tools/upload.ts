import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import { type Arguments, preparedFor } from '../../../protocol/tools/index.ts'
import { act } from '../acting/act.ts'
import { clickHeld } from '../acting/pointer.ts'
import { changePromptly } from '../acting/promptly.ts'
import { findReady, type Target } from '../acting/target.ts'
import { holdChooser } from '../browser/file-chooser.ts'
import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import { admitUpload } from '../sites/approval.ts'
import type { Tab } from '../tabs/tab.ts'

async function sendBytes(op: Operation, document: PageDocument): Promise<void> {
  for (const [file, { size }] of preparedFor('upload', op.run.prepared).files.entries()) {
    for (let offset = 0; offset < size; ) {
      const base64 = await op.do(() => op.host.readUpload(file, offset))
      if (!base64) throw new ToolError('PATH_REFUSED', 'A file became shorter while it was being uploaded. Retry.')
      await document.call(op, 'addFilePiece', { file, base64 })
      offset += (base64.length / 4) * 3 - (/=*$/.exec(base64.slice(-2))?.[0].length ?? 0)
    }
  }
}

export async function upload(op: Operation, tab: Tab, args: Arguments<'upload'>): Promise<void> {
  const plan = (target: Target): Promise<PageAnswer<'planUpload'>> => target.document.call(op, 'planUpload', null)
  const [{ document }, way] = await findReady(op, tab, args, {}, plan)
  await admitUpload(op, tab, document, args.paths)
  await sendBytes(op, document)
  await act(op, tab, document, async ({ choosers }) => {
    let to: 'input' | 'drop' = way === 'drop' ? 'drop' : 'input'
    if (way === 'chooser') {
      await clickHeld(op, tab, document, 'target')
      await op.until(tab.changed, () => choosers.length > 0, LIMITS.actionableMs)
      const chooser = choosers.pop()
      if (!chooser || !(await holdChooser(op, tab.debugger, chooser))) to = 'drop'
    }
    await changePromptly(op, document, 'giveFiles', {
      to,
      files: preparedFor('upload', op.run.prepared).files.map(({ size: _size, ...file }) => file),
    })
  })
}
