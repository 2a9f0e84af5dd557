import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { preparedFor } from '../../../protocol/tools/index.ts'
import { type Acting, act } from '../actions/act.ts'
import { changeUnlessStale } from '../actions/late-input.ts'
import { clickHeld } from '../actions/pointer.ts'
import { findReady, type Target } from '../actions/target.ts'
import type { Operation } from '../base/operation.ts'
import { holdChooser } from '../cdp/file-chooser.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { uploadCheck } from '../guards/transfers.ts'
import type { PageDocument } from '../page/page-document.ts'

async function sendBytes(op: Operation, document: PageDocument, files: { size: number }[]): Promise<void> {
  for (const [file, { size }] of files.entries()) {
    for (let offset = 0; offset < size; ) {
      const base64 = await op.do(() => op.host.readUpload(file, offset))
      if (!base64) throw new ToolError('PATH_REFUSED', 'A file became shorter while it was being uploaded. Retry.')
      await document.call(op, 'addFilePiece', { file, base64 })
      offset += (base64.length / 4) * 3 - (/=*$/.exec(base64.slice(-2))?.[0].length ?? 0)
    }
  }
}

export async function upload(context: ToolContext, args: Arguments<'upload'>): Promise<void> {
  const { op, tab } = context
  const plan = (target: Target): Promise<PageAnswer<'planUpload'>> => target.document.call(op, 'planUpload', null)
  const step = { gesture: 'upload', doing: 'upload to', choices: args.paths } as const
  const [{ document }, way] = await findReady(context, args, { step, checks: [uploadCheck(args.paths)] }, plan)
  const { files } = preparedFor('upload', op.run.prepared)
  await sendBytes(op, document, files)
  const give = async ({ choosers }: Acting): Promise<void> => {
    let to: 'input' | 'drop' = way === 'drop' ? 'drop' : 'input'
    if (way === 'chooser') {
      await clickHeld(context, document, 'target')
      await op.until(tab.changed, () => choosers.length > 0, LIMITS.actionableMs)
      const chooser = choosers.pop()
      if (!chooser || !(await holdChooser(op, tab.debugger, chooser))) to = 'drop'
    }
    await changeUnlessStale(op, document, 'giveFiles', {
      to,
      files: files.map(({ size: _size, ...file }) => file),
    })
  }
  await act(context, document, give, { fillsChooser: true })
}
