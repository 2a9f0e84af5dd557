import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { RunningApp } from '../apps/app.ts'

/** The body of the answer to a GET request. */
export async function get(app: RunningApp, path: string, headers: Record<string, string> = {}): Promise<string> {
  const response = await fetch(app.url + path, { headers })
  if (!response.ok) throw new Error(`The app answered ${path} with ${response.status}.`)
  return response.text()
}

export function fileOf(app: RunningApp, path: string): Promise<string> {
  return readFile(join(app.folder, path), 'utf8')
}

/** What a database's command-line client prints for a query. */
export async function query(app: RunningApp, client: string, sql: string): Promise<string> {
  return (await app.run(`${client} <<'END'\n${sql};\nEND`)).trimEnd()
}
