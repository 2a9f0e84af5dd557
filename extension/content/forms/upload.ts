import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { boxOf } from '../dom/dom.ts'
import { innerField, requireEnabled } from '../input/target.ts'
import { verbatim } from '../secrets/secrets.ts'
import { isFileInput, mention } from '../semantics/controls.ts'
import { declaredRole } from '../semantics/roles.ts'
import type { FormsContext } from './context.ts'
import { fire } from './text-edit.ts'

// Chrome would read the files itself only with file-URL access, which users do not grant. So the bytes come to us.

export function addFilePiece(page: FormsContext, { file, base64 }: PageParams<'addFilePiece'>): void {
  const bytes = atob(base64)
  const piece = new Uint8Array(bytes.length)
  for (let index = 0; index < bytes.length; index++) piece[index] = bytes.charCodeAt(index)
  const { pieces } = page.upload
  pieces[file] = [...(pieces[file] ?? []), new Blob([piece])]
}

/** Who took the event. Many pages cancel every drop on the document, only to keep the browser from opening the file. */
function drag(target: Element, type: string, dataTransfer: DataTransfer): 'zone' | 'page' | 'nobody' {
  const box = boxOf(target)
  const position = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 }
  const event = new DragEvent(type, { ...position, dataTransfer, bubbles: true, cancelable: true, composed: true })
  let reachedPageUntaken = false
  const onRoot = (): void => {
    reachedPageUntaken = !event.defaultPrevented
  }
  document.documentElement.addEventListener(type, onRoot)
  target.dispatchEvent(event)
  document.documentElement.removeEventListener(type, onRoot)
  return !event.defaultPrevented ? 'nobody' : reachedPageUntaken ? 'page' : 'zone'
}

/** Whether the files were taken. A drop that only the page as a whole answers must change something to count. */
async function drop(page: FormsContext, target: Element, files: DataTransfer): Promise<boolean> {
  drag(target, 'dragenter', files)
  drag(target, 'dragover', files)
  const { promise: changed, resolve } = Promise.withResolvers<boolean>()
  const observer = new MutationObserver(() => resolve(true))
  observer.observe(document, { subtree: true, childList: true, characterData: true })
  setTimeout(() => resolve(false), LIMITS.actionableMs)
  page.scope.onEnd(() => resolve(false))
  const taker = drag(target, 'drop', files)
  const isTaken = taker === 'page' ? await changed : taker === 'zone'
  observer.disconnect()
  return isTaken
}

export function planUpload(page: FormsContext): PageAnswer<'planUpload'> {
  page.upload = { pieces: [] }
  const target = innerField(page.action.held(), isFileInput)
  requireEnabled(page, target)
  page.action.hold('target', target)
  if (isFileInput(target)) return 'input'
  if (/^(button|link|menuitem)$/.test(declaredRole(target) ?? '')) return 'chooser'
  // A drop zone is whatever accepts a file that is dragged over it.
  const trial = new DataTransfer()
  trial.items.add(new File([], 'file'))
  drag(target, 'dragenter', trial)
  const accepts = drag(target, 'dragover', trial) === 'zone'
  drag(target, 'dragleave', trial)
  return accepts ? 'drop' : 'chooser'
}

function accepts(input: HTMLInputElement, { name, type }: File): boolean {
  const patterns = input.accept
    .toLowerCase()
    .split(/\s*,\s*/)
    .filter(Boolean)
  const fits = (pattern: string): boolean =>
    pattern.startsWith('.')
      ? name.toLowerCase().endsWith(pattern)
      : pattern === '*/*' || pattern === '*' || type.startsWith(pattern.replace(/\*$/, ''))
  return patterns.length === 0 || patterns.some(fits)
}

export async function giveFiles(page: FormsContext, { to, files }: PageParams<'giveFiles'>): Promise<void> {
  const { pieces, chooser } = page.upload
  const transfer = new DataTransfer()
  for (const [index, { name, ...options }] of files.entries())
    transfer.items.add(new File(pieces[index] ?? [], name, options))
  const target = chooser ?? page.action.held()
  page.upload = { pieces: [] }
  if (to === 'input' && isFileInput(target)) {
    const isTooMany = files.length > 1 && !target.multiple
    const unwanted = [...transfer.files].find((file) => !accepts(target, file))
    // The page may be waiting for its chooser to close.
    if (chooser && (isTooMany || unwanted)) target.dispatchEvent(new Event('cancel'))
    if (isTooMany)
      throw new ToolError('INVALID_ARGUMENT', `The ${mention(page, target)} takes one file. Give one path.`)
    if (unwanted)
      throw new ToolError(
        'VALUE_REJECTED',
        `The field takes only ${page.redactor.quote(target.accept)}, and not ${verbatim.quote(unwanted.name)}.`,
      )
    target.files = transfer.files
    fire(target, 'input')
    fire(target, 'change')
    return
  }
  if (!(await drop(page, target, transfer))) {
    throw new ToolError(
      'NOT_EDITABLE',
      `The ${mention(page, target)} opened no file chooser and showed no sign of taking a drop. Inspect the page for a file input.`,
    )
  }
}
