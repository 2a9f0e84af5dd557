import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { writeFile } from 'atomically'
import { applyEdits, findNodeAtLocation, getNodeValue, modify, type Node } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { z } from 'zod'
import { withoutKey } from '../../settings/comment-keeping.ts'
import { lineAt, parseSyntax } from '../../shared/jsonc.ts'
import { systemCode } from '../../shared/system-error.ts'
import { type McpClient, SERVER_NAME } from './catalog.ts'

// The file in which a client keeps its MCP servers. All else in it stays as it is, comments too.

const envSchema = z.record(z.string(), z.string()).optional().catch(undefined)
const entrySchema = z.looseObject({
  command: z.union([z.string(), z.array(z.string())]).default([]),
  args: z.array(z.string()).default([]),
  env: envSchema,
  environment: envSchema,
})
const tomlSchema = z.object({ mcp_servers: z.record(z.string(), z.unknown()).default({}) })

/** A client that reads `NAME.json` may have been given `NAME.jsonc` in its place. */
function fileOf({ file }: McpClient): string {
  return !existsSync(file) && existsSync(`${file}c`) ? `${file}c` : file
}

async function textOf(file: string): Promise<string> {
  const bytes = await readFile(file).catch((error: unknown) =>
    systemCode(error) === 'ENOENT' ? undefined : Promise.reject(error),
  )
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
}

function treeOf(file: string, text: string): Node {
  const tree = parseSyntax(text, { isAnySize: true })
  if ('cause' in tree) throw new Error(`${file}, line ${lineAt(text, tree.offset)}: ${tree.cause}`)
  return tree
}

/** `words` start the server, and are empty if the entry names no program. `fields` is all that it holds. */
export type Entry = { words: string[]; env?: Record<string, string>; fields: unknown }

/** What the client has under our name. */
export async function readEntry(client: McpClient): Promise<Entry | undefined> {
  const [file, { key }] = [fileOf(client), client]
  const text = await textOf(file)
  if (!text.trim()) return undefined
  const node = key && findNodeAtLocation(treeOf(file, text), [key, SERVER_NAME])
  const fields: unknown = key ? node && getNodeValue(node) : tomlSchema.parse(parseToml(text)).mcp_servers[SERVER_NAME]
  if (fields === undefined) return undefined
  const { data } = entrySchema.safeParse(fields)
  return { words: data ? [data.command, data.args].flat() : [], env: data?.env ?? data?.environment, fields }
}

/** Without an `entry`, removes ours. */
export async function writeEntry(client: McpClient, entry: object | undefined): Promise<void> {
  const [file, { key, program }] = [fileOf(client), client]
  if (!key) throw new Error(`${program} is not on the PATH`)
  const found = await textOf(file)
  const text = found.trim() ? found : '{}\n'
  treeOf(file, text)
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length }
  const path = [key, SERVER_NAME]
  // Put last, it would take the comment at the end of its neighbour's line.
  const options = { formattingOptions, getInsertionIndex: (): number => 0 }
  const edited = entry ? applyEdits(text, modify(text, path, entry, options)) : withoutKey(text, path)
  if (edited !== undefined) await writeFile(file, edited)
}
