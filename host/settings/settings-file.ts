import { readFileSync } from 'node:fs'
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import type { z } from 'zod'
import { messageOf, ToolError } from '../../protocol/errors.ts'
import { type Settings, settingsSchema } from '../../protocol/settings.ts'
import { clip } from '../../protocol/text.ts'
import { systemCode } from '../shared/system-error.ts'

const MOST_CHARS = 1_048_576

export type Problem = { offset: number; cause: string }

function invalid(file: string, line: number, cause: string): ToolError {
  return new ToolError('INVALID_CONFIG', `${file}, line ${line}: ${cause}. Correct the file; no restart is needed.`)
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\r|\n/).length
}

export function invalidAt(file: string, text: string, { offset, cause }: Problem): ToolError {
  return invalid(file, lineAt(text, offset), cause)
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

function describeIssue(tree: Node, issue: z.core.$ZodIssue): Problem {
  const unknownKeys = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : []
  const path = [...issue.path, ...unknownKeys].map((key) => (typeof key === 'number' ? key : String(key)))
  const node = findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)) ?? tree
  const subject = clip(path.join('.'), 100) || 'the settings'
  return {
    offset: node.offset,
    cause: unknownKeys.length > 0 ? `${subject} is not a setting` : `${subject}: ${issue.message}`,
  }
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

export function parseSettings(text: string): Settings | Problem {
  const tree = parseSyntax(text)
  if ('cause' in tree) return tree
  const { data, error } = settingsSchema.safeParse(getNodeValue(tree))
  const [issue] = error?.issues ?? []
  return data ?? (issue ? describeIssue(tree, issue) : { offset: 0, cause: 'the settings are not valid' })
}

/** The file's text, or undefined if there is no file. */
export function readSettingsText(file: string): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file))
  } catch (error) {
    const code = systemCode(error)
    if (code === 'ENOENT') return undefined
    throw invalid(
      file,
      1,
      code ? `it cannot be read (${messageOf(error)})` : 'the file is not UTF-8 text; save it as UTF-8',
    )
  }
}

/** The settings in force, with defaults filled in. Throws INVALID_CONFIG. */
export function readSettings(file: string): Settings {
  const text = readSettingsText(file) ?? '{}'
  const settings = parseSettings(text)
  if ('cause' in settings) throw invalidAt(file, text, settings)
  return settings
}
