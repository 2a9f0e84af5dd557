import { existsSync } from 'node:fs'
import { writeFile } from 'atomically'
import { applyEdits, modify } from 'jsonc-parser'
import { z } from 'zod'
import { ToolError } from '../../protocol/errors.ts'
import { maskSecrets } from '../../protocol/settings.ts'
import { clip } from '../../protocol/text.ts'
import { parseJson } from '../shared/json.ts'
import { parseSyntax } from '../shared/jsonc.ts'
import { withListEntries, withoutKey } from './comment-keeping.ts'
import { invalidAt, parseSettings, readSettings, readSettingsText } from './settings-file.ts'

const NEW_FILE = '{\n  "version": 1\n}\n'
const LIST_KEY = /^(sites|isolated)\.(allow|deny|look|confirm)$/

/** The value in force at a dotted key, or all of them, with secrets masked. */
export function getSetting(file: string, key?: string): unknown {
  let value: unknown = maskSecrets(readSettings(file))
  for (const part of key?.split('.') ?? []) {
    const entries = new Map<string, unknown>(typeof value === 'object' && value ? Object.entries(value) : [])
    if (!entries.has(part)) {
      const known = entries.size > 0 ? ` Keys at that level: ${[...entries.keys()].join(', ')}.` : ''
      throw new ToolError('INVALID_ARGUMENT', `There is no setting "${clip(key ?? '', 100)}".${known}`)
    }
    value = entries.get(part)
  }
  return value
}

/** A key with dots, or its parts where one of them has a dot itself. */
type Key = string | string[]

function pathOf(key: Key): string[] {
  return typeof key === 'string' ? key.split('.') : key
}

/** Some Windows shells take the quotes out of a JSON list. */
function entriesIn(text: string): string[] {
  const isAddress = /^\[[\da-f.]*:[\da-f.]*:[\da-f:.]*\]/i.test(text)
  return (isAddress ? text : text.replace(/^'?\[(.*)\]'?$/s, '$1')).split(/[\s,]+/).filter(Boolean)
}

/** An agent as `command=my-agent args=--acp env.KEY=x`, which needs no quotes in any shell. Empty if it is none. */
function fieldsIn(words: string[]): object[] {
  const pairs = words.map((word) => /^(\w+)(?:\.([\w-]+))?=(.*)$/s.exec(word))
  const fields = new Map<string, unknown>()
  for (const [, name = '', inner, value = ''] of pairs.map((pair) => pair ?? [])) {
    const earlier = fields.get(name)
    if (inner) fields.set(name, { ...Object(earlier), [inner]: value })
    else if (name === 'args') fields.set(name, [earlier ?? [], value].flat())
    else
      fields.set(
        name,
        /^(true|false|\d{1,7})$/.test(value) && !/^(model|apiKey)$/.test(name) ? parseJson(value) : value,
      )
  }
  return pairs.every(Boolean) ? [Object.fromEntries(fields)] : []
}

/** What the words may mean, likeliest first. The schema picks: `true` is a boolean for one key and text for another. */
function readingsOf(key: string, words: string[]): unknown[] {
  const text = words.join(' ')
  const json = parseJson(text)
  if (LIST_KEY.test(key)) return [Array.isArray(json) ? json : entriesIn(text)]
  return [
    ...(json === undefined ? [] : [json]),
    ...(/^agents\.[^.]+$/.test(key) ? fieldsIn(words) : []),
    ...(words.length === 1 ? [text] : []),
    words,
  ]
}

function withValue(text: string, path: string[], value: unknown): string {
  const key = path.join('.')
  const entries = LIST_KEY.test(key) ? z.array(z.string()).safeParse(value).data : undefined
  const commented = entries && withListEntries(text, path, entries)
  if (commented) return commented
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length }
  try {
    return applyEdits(text, modify(text, path, value, { formattingOptions }))
  } catch {
    throw new ToolError(
      'INVALID_ARGUMENT',
      `"${clip(key, 100)}" is not a setting: what comes before its last dot has no keys.`,
    )
  }
}

/** Changes one key and keeps the rest of the file, comments included. Nothing is written unless the whole is valid. */
export async function setSetting(file: string, key: Key, words: string[]): Promise<void> {
  const path = pathOf(key)
  const found = readSettingsText(file)
  const text = found?.trim() ? found : NEW_FILE
  const syntax = parseSyntax(text)
  if ('cause' in syntax) throw invalidAt(file, text, syntax)
  const causes: string[] = []
  for (const value of readingsOf(path.join('.'), words)) {
    const edited = withValue(text, path, value)
    const outcome = parseSettings(edited)
    // A new file is private, because it may come to hold API keys.
    if (!('cause' in outcome)) return writeFile(file, edited, existsSync(file) ? {} : { mode: 0o600 })
    causes.push(outcome.cause)
  }
  const before = parseSettings(text)
  if ('cause' in before && causes.includes(before.cause)) throw invalidAt(file, text, before)
  throw new ToolError('INVALID_ARGUMENT', `${causes[0]}. Nothing was changed.`)
}

/** Removes one key, also one that is no setting and breaks the file. Returns whether the file had it. */
export async function unsetSetting(file: string, key: Key): Promise<boolean> {
  const text = readSettingsText(file) ?? NEW_FILE
  const syntax = parseSyntax(text)
  if ('cause' in syntax) throw invalidAt(file, text, syntax)
  const edited = withoutKey(text, pathOf(key))
  if (edited === undefined) {
    // This refuses a misspelt key.
    getSetting(file, pathOf(key).join('.'))
    return false
  }
  const outcome = parseSettings(edited)
  if ('cause' in outcome && !('cause' in parseSettings(text)))
    throw new ToolError('INVALID_ARGUMENT', `${outcome.cause}. Nothing was changed.`)
  await writeFile(file, edited)
  return true
}
