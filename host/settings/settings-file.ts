import { readFileSync } from 'node:fs'
import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser'
import type { z } from 'zod'
import { messageOf, ToolError } from '../../protocol/errors.ts'
import { type Settings, settingsSchema } from '../../protocol/settings.ts'
import { clip } from '../../protocol/text.ts'
import { lineAt, type Problem, parseSyntax } from '../shared/jsonc.ts'
import { systemCode } from '../shared/system-error.ts'

function invalid(file: string, line: number, cause: string): ToolError {
  return new ToolError('INVALID_CONFIG', `${file}, line ${line}: ${cause}. Correct the file; no restart is needed.`)
}

export function invalidAt(file: string, text: string, { offset, cause }: Problem): ToolError {
  return invalid(file, lineAt(text, offset), cause)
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
