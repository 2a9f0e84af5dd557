import type { Clip } from '../../../protocol/page-api.ts'
import { activeElement, pageRoot, parentElement } from '../dom/dom.ts'

// Copy, cut and paste as the browser does them, with events that carry data of their own.

const SENT = { bubbles: true, cancelable: true, composed: true }

function isField(element: Element | undefined): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement
}

function eventTarget(): Element {
  const focus = activeElement()
  const anchor = getSelection()?.anchorNode
  const selected = anchor instanceof Element ? anchor : anchor && parentElement(anchor)
  return focus && !(selected && focus.contains(selected)) && focus !== pageRoot() ? focus : (selected ?? pageRoot())
}

function selected(): Clip {
  const [focus, selection] = [activeElement(), getSelection()]
  const isInField = isField(focus) && focus.selectionStart !== focus.selectionEnd
  const text = isInField ? focus.value.slice(focus.selectionStart ?? 0, focus.selectionEnd ?? 0) : `${selection ?? ''}`
  if (!text || (isField(focus) && focus.type === 'password')) return []
  const plain = { type: 'text/plain', data: text }
  if (isField(focus) || !selection?.rangeCount || selection.getRangeAt(0).collapsed) return [plain]
  // In a document without a window, the copied elements load nothing.
  const { body } = document.implementation.createHTMLDocument()
  body.append(selection.getRangeAt(0).cloneContents())
  return [plain, { type: 'text/html', data: body.innerHTML }]
}

function isWritable(element: Element | undefined): element is Element {
  return element?.matches(':read-write') === true
}

/** What the page's handlers give, or else the selection. Undefined if the page took the event and gave nothing. */
export function copy(command: 'copy' | 'cut'): Clip | undefined {
  const clipboardData = new DataTransfer()
  if (!eventTarget().dispatchEvent(new ClipboardEvent(command, { ...SENT, clipboardData }))) {
    const clip = clipboardData.types.map((type) => ({ type, data: clipboardData.getData(type) }))
    return clip.length > 0 ? clip : undefined
  }
  const [clip, focus] = [selected(), activeElement()]
  if (command === 'copy' || clip.length === 0) return clip
  if (!isWritable(focus)) return []
  if (focus.dispatchEvent(new InputEvent('beforeinput', { ...SENT, inputType: 'deleteByCut' })))
    document.execCommand('delete')
  return clip
}

function transferOf(clip: Clip): DataTransfer {
  const transfer = new DataTransfer()
  for (const { type, data, isBase64 } of clip) {
    const bytes = isBase64 && Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))
    if (bytes) transfer.items.add(new File([bytes], type.replace('/', '.'), { type }))
    else transfer.setData(type, data)
  }
  return transfer
}

/** False if nothing took it. Where the page leaves pasting to the browser, only text goes in: HTML could run code. */
export function paste(clip: Clip): boolean {
  const transfer = transferOf(clip)
  if (!eventTarget().dispatchEvent(new ClipboardEvent('paste', { ...SENT, clipboardData: transfer }))) return true
  const focus = activeElement()
  const text = transfer.getData('text/plain')
  if (!text || !isWritable(focus)) return false
  const data = focus instanceof HTMLInputElement ? text.trimEnd().replace(/\r?\n/g, ' ') : text
  const content = isField(focus) ? { data } : { dataTransfer: transfer }
  if (focus.dispatchEvent(new InputEvent('beforeinput', { ...SENT, ...content, inputType: 'insertFromPaste' })))
    document.execCommand('insertText', false, data)
  return true
}
