import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { quote } from '../../../protocol/text.ts'
import { boxOf } from '../dom/dom.ts'
import { held, hold, innerField, requireEnabled } from '../locate/held.ts'
import { isFileInput, mention } from '../semantics/controls.ts'
import { declaredRole } from '../semantics/roles.ts'
import { fire } from './text-edit.ts'

// Chrome would read the files itself only with file-URL access, which users do not grant. So the bytes come to us.

let pieces: Blob[][] = []
let chooser: Element | undefined

export function addFilePiece({ file, base64 }: PageParams<'addFilePiece'>): void {
  const bytes = atob(base64)
  const piece = new Uint8Array(bytes.length)
  for (let index = 0; index < bytes.length; index++) piece[index] = bytes.charCodeAt(index)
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
async function drop(target: Element, files: DataTransfer): Promise<boolean> {
  drag(target, 'dragenter', files)
  drag(target, 'dragover', files)
  const { promise: changed, resolve } = Promise.withResolvers<boolean>()
  const observer = new MutationObserver(() => resolve(true))
  observer.observe(document, { subtree: true, childList: true, characterData: true })
  setTimeout(() => resolve(false), LIMITS.actionableMs)
  const taker = drag(target, 'drop', files)
  const isTaken = taker === 'page' ? await changed : taker === 'zone'
  observer.disconnect()
  return isTaken
}

export function planUpload(): PageAnswer<'planUpload'> {
  pieces = []
  chooser = undefined
  const target = innerField(held(), isFileInput)
  requireEnabled(target)
  hold('target', target)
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

/** Called through the debugger with the input for which the page has just opened a chooser. */
export function holdChooser(input: Element): void {
  chooser = input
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

export async function giveFiles({ to, files }: PageParams<'giveFiles'>): Promise<void> {
  const transfer = new DataTransfer()
  for (const [index, { name, ...options }] of files.entries())
    transfer.items.add(new File(pieces[index] ?? [], name, options))
  const target = chooser ?? held()
  pieces = []
  chooser = undefined
  if (to === 'input' && isFileInput(target)) {
    if (files.length > 1 && !target.multiple)
      throw new ToolError('INVALID_ARGUMENT', `The ${mention(target)} takes one file. Give one path.`)
    const unwanted = [...transfer.files].find((file) => !accepts(target, file))
    if (unwanted)
      throw new ToolError(
        'VALUE_REJECTED',
        `The field takes only ${quote(target.accept)}, and not ${quote(unwanted.name)}.`,
      )
    target.files = transfer.files
    fire(target, 'input')
    fire(target, 'change')
    return
  }
  if (!(await drop(target, transfer))) {
    throw new ToolError(
      'NOT_EDITABLE',
      `The ${mention(target)} opened no file chooser and showed no sign of taking a drop. Inspect the page for a file input.`,
    )
  }
}
