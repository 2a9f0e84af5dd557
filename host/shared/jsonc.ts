import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'
import { clip } from '../../protocol/text.ts'

// JSON as people write it, with comments and trailing commas.

const MOST_CHARS = 1_048_576

export type Problem = { offset: number; cause: string }

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\r|\n/).length
}

/** The later of two equal keys would silently win, and could drop a deny list. */
function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>()
  for (const child of node.children ?? []) {
    const key = child.type === 'property' ? child.children?.[0] : undefined
    if (key && seen.has(key.value)) return key
    seen.add(key?.value)
    const nested = repeatedKey(child)
    if (nested) return nested
  }
  return undefined
}

export function parseSyntax(text: string, { isAnySize = false }: { isAnySize?: boolean } = {}): Node | Problem {
  if (text.length > MOST_CHARS && !isAnySize) return { offset: 0, cause: 'the file is larger than 1 MB' }
  if (text.includes('\0')) return { offset: 0, cause: 'the file is not UTF-8 text; save it as UTF-8' }
  try {
    return parseStrictly(text)
  } catch (error) {
    if (error instanceof RangeError) return { offset: 0, cause: 'the values are nested too deeply' }
    throw error
  }
}

function parseStrictly(text: string): Node | Problem {
  const errors: ParseError[] = []
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors[0]) {
    const words = printParseErrorCode(errors[0].error).replace(/\B(?=[A-Z])/g, ' ')
    return { offset: errors[0].offset, cause: `this is not valid JSON (${words.toLowerCase()})` }
  }
  // Editors empty a file before they write it. Reading that as "no restrictions" would loosen the policy for a moment.
  if (!tree) return { offset: 0, cause: 'the file is empty; write {} for the defaults' }
  const repeated = repeatedKey(tree)
  return repeated ? { offset: repeated.offset, cause: `"${clip(String(repeated.value), 60)}" is given twice` } : tree
}
