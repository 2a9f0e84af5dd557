import type { Clip } from '../../../protocol/page-api.ts'
import type { Hooks } from './hooks.ts'
import { type Line, refusal, type Turn } from './turn.ts'

// In the agent's turn, the page's clipboard calls go to the conversation's clipboard and never reach the browser.

const { parse, stringify } = JSON

async function partOf(type: string, blob: Blob): Promise<Clip[number]> {
  if (type.startsWith('text/')) return { type, data: await blob.text() }
  let bytes = ''
  for (const byte of new Uint8Array(await blob.arrayBuffer())) bytes += String.fromCharCode(byte)
  return { type, data: btoa(bytes), isBase64: true }
}

function itemOf(clip: Clip): ClipboardItem {
  const blobs: Record<string, Blob> = {}
  for (const { type, data, isBase64 } of clip)
    blobs[type] = new Blob([isBase64 ? Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)) : data], { type })
  return new ClipboardItem(blobs)
}

async function write(line: Line, clip: Clip): Promise<void> {
  if (!line.tell('copied', stringify(clip))) await refusal('That is too much for the clipboard.', 'NotAllowedError')
}

async function writeItem(line: Line, item: ClipboardItem): Promise<void> {
  // Some editors hand in an item at every click, whose content comes only if something is copied later.
  const blobs = await Promise.all(item.types.map(async (type) => [type, await item.getType(type)] as const)).catch(() =>
    refusal('The content for the clipboard did not come.', 'NotAllowedError'),
  )
  line.tell('copying')
  await write(line, await Promise.all(blobs.map(([type, blob]) => partOf(type, blob))))
}

async function read(hooks: Hooks, line: Line): Promise<Clip> {
  const answer = await new Promise<string>((resolve) => {
    if (!line.tell('wantsClip')) resolve('null')
    else hooks.on('clip', (event) => resolve((event as CustomEvent).detail), line.target)
  })
  return parse(answer) ?? refusal('Read permission denied.', 'NotAllowedError')
}

export function guardClipboard(hooks: Hooks, turn: Turn): void {
  const replace = (name: keyof Clipboard, asAgent: (line: Line, argument: unknown) => Promise<unknown>): void =>
    hooks.around(window.Clipboard?.prototype, name, (call, args) => turn.choose(call, (line) => asAgent(line, args[0])))
  replace('writeText', (line, text) => write(line, [{ type: 'text/plain', data: `${text}` }]))
  replace('write', async (line, items) => {
    const [item] = items as ClipboardItem[]
    if (item) await writeItem(line, item)
  })
  replace('readText', async (line) => (await read(hooks, line)).find(({ type }) => type === 'text/plain')?.data ?? '')
  replace('read', async (line) => {
    const clip = (await read(hooks, line)).filter(({ type }) => ClipboardItem.supports(type))
    return clip.length > 0 ? [itemOf(clip)] : []
  })
  // The browser lets no page paste this way, nor copy without a click or key.
  hooks.before(Document.prototype, 'execCommand', (args) => {
    const command = /^(copy|cut)$/i.exec(`${args[0]}`)?.[0].toLowerCase()
    const line = command && navigator.userActivation.isActive ? turn.lineOf(window) : undefined
    if (!line?.isAgents) return undefined
    // Only this document's own content script can reach its selection.
    return { instead: line.target === window.visualViewport && line.tell('command', command) }
  })
}
