import { createHash } from 'node:crypto'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { filesIn } from '../../host/setup/install/copy-folder.ts'
import { BUILD_FILE, BUILD_MARK } from '../../protocol/identity.ts'

/** Writes a hash of the built extension into its code and beside it, so that it can tell when its folder has another. */
export async function markBuild(extension: string): Promise<void> {
  const hash = createHash('sha256')
  const files = new Map<string, Buffer>()
  for (const name of await filesIn(extension)) files.set(name, await readFile(join(extension, name)))
  for (const bytes of files.values()) hash.update(bytes)
  const build = hash.digest('hex').slice(0, 16)
  for (const [name, bytes] of files) {
    if (bytes.includes(BUILD_MARK))
      await writeFile(join(extension, name), bytes.toString().replaceAll(BUILD_MARK, build))
  }
  await writeFile(join(extension, BUILD_FILE), `${JSON.stringify({ version: 1, build })}\n`)
}
