import { applyEdits, createScanner, type Edit, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser'
import { normalizeSiteEntry } from '../../protocol/site-list.ts'

// jsonc-parser's own edits drop the comments inside a value that they replace, and beside one that they remove.

function nodeAt(text: string, path: string[]): Node | undefined {
  const root = parseTree(text)
  return root && findNodeAtLocation(root, path)
}

function endOf({ offset, length }: Node): number {
  return offset + length
}

/** Where the comma after a node is, if it has one. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

/** Removes an entry of a list or a property of an object, with one comma, and with its line if nothing else is on it. */
function without(text: string, node: Node): string {
  const siblings = node.parent?.children ?? []
  const before = siblings[siblings.indexOf(node) - 1]
  const comma = commaAfter(text, node) ?? (before && commaAfter(text, before))
  const end = comma === endOf(node) ? comma + 1 : endOf(node)
  const indent = /\r?\n[ \t]*$/.exec(text.slice(0, node.offset))?.[0] ?? ''
  const [gap = '', next] = /^[ \t]*(?=(\r?\n)?)/.exec(text.slice(end)) ?? []
  const offset = node.offset - (next ? indent.length : 0)
  const edits: Edit[] = [{ offset, length: end + gap.length - offset, content: '' }]
  if (comma !== undefined && comma !== endOf(node)) edits.push({ offset: comma, length: 1, content: '' })
  return applyEdits(text, edits)
}

/** Adds an entry at the end of a list, below any comment on the last one. */
function withEntry(text: string, list: Node, entry: string): string {
  const last = list.children?.at(-1)
  const inner = text.slice(list.offset + 1, endOf(list) - 1)
  const lineStart = /\r?\n[ \t]*(?=\S)/.exec(inner)?.[0] ?? /\r?\n[ \t]*/.exec(inner)?.[0] ?? ' '
  const hasComma = last !== undefined && commaAfter(text, last) !== undefined
  const content = `${lineStart}${JSON.stringify(entry)}${hasComma ? ',' : ''}`
  const added = applyEdits(text, [{ offset: list.offset + 1 + inner.trimEnd().length, length: 0, content }])
  return last && !hasComma ? applyEdits(added, [{ offset: endOf(last), length: 0, content: ',' }]) : added
}

function spellingOf(typed: unknown): unknown {
  const site = typeof typed === 'string' ? normalizeSiteEntry(typed) : undefined
  return site && 'entry' in site ? site.entry : typed
}

/** Makes a site list hold these entries, and leaves the others as they are written. Undefined if it has no comment to keep. */
export function withListEntries(text: string, path: string[], entries: string[]): string | undefined {
  const list = nodeAt(text, path)
  const bare = list?.type === 'array' ? text.slice(list.offset, endOf(list)).replace(/"(\\.|[^"\\\n])*"/g, '') : ''
  if (!bare.includes('/')) return undefined
  const wanted = new Set(entries.map(spellingOf))
  const present = (edited: string): Node[] => nodeAt(edited, path)?.children ?? []
  let edited = text
  for (const [index, { value }] of [...present(text).entries()].reverse()) {
    const node = present(edited)[index]
    if (node && !wanted.has(spellingOf(value))) edited = without(edited, node)
  }
  for (const entry of entries) {
    const now = nodeAt(edited, path)
    if (now && !present(edited).some(({ value }) => spellingOf(value) === spellingOf(entry)))
      edited = withEntry(edited, now, entry)
  }
  return edited
}

/** Undefined if the text has no such key. */
export function withoutKey(text: string, path: string[]): string | undefined {
  const property = nodeAt(text, path)?.parent
  return property?.type === 'property' ? without(text, property) : undefined
}
