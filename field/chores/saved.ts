import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { parse } from 'csv-parse/sync'
import { z } from 'zod'
import type { Driver } from './driver.ts'

/** Saves the page's main list, and gives the file's path. It knows of a pager only if a result names one. */
export async function saveList(driver: Driver, saveAs: string): Promise<string | undefined> {
  const first = (await driver.call('extract', { saveAs })).result
  const next = /Beside the list is .*\((e\d+)\)/.exec(first.partial ?? '')?.[1]
  const { table, partial } = next ? (await driver.call('extract', { saveAs, next })).result : first
  assert.ok(table?.complete, partial)
  return table.path
}

/** Clicks a control for its file, and gives the file's path. */
export async function saveFile(driver: Driver, label: string): Promise<string | undefined> {
  return (await driver.on(label, 'download')).result.file?.path
}

export function textAt(path: unknown): Promise<string> {
  return readFile(z.string().parse(path), 'utf8')
}

/** A saved CSV file's rows, the header first. */
export async function rowsAt(path: unknown): Promise<string[][]> {
  return parse(await textAt(path), { bom: true })
}

export async function columnAt(path: unknown, name: string): Promise<(string | undefined)[]> {
  const [header = [], ...rows] = await rowsAt(path)
  assert.ok(header.includes(name), `There is no column ${name} among ${header}.`)
  return rows.map((cells) => cells[header.indexOf(name)])
}
