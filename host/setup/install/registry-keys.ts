import { execFile } from 'node:child_process'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { systemProgram } from '../../shared/system-program.ts'

function reg(...args: string[]): Promise<unknown> {
  return promisify(execFile)(systemProgram('reg.exe'), args, { windowsHide: true })
}

export async function writeKey(key: string, value: string): Promise<void> {
  await reg('add', key, '/ve', '/t', 'REG_SZ', '/d', value, '/f')
}

export async function deleteKey(key: string): Promise<void> {
  await reg('delete', key, '/f')
}

/** A key's default value. Through a file, because `reg query` prints in a code page that loses characters. */
export async function readKey(key: string): Promise<string | undefined> {
  const folder = await mkdtemp(join(tmpdir(), 'tabreins-'))
  try {
    const file = join(folder, 'key.reg')
    await reg('export', key, file, '/y')
    return /^@="(.*)"\r?$/m.exec(await readFile(file, 'utf16le'))?.[1]?.replace(/\\(.)/g, '$1')
  } catch {
    return undefined
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
