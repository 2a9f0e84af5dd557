import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { zipSync } from 'fflate'

/** Fixed, so that the same build gives the same zip. */
const MODIFIED = new Date(2000, 0, 1)

/** Packs the built extension for the Chrome Web Store, which refuses a manifest that has a `key`. */
export async function writeStoreZip(extension: string, zip: string): Promise<void> {
  const entries = await readdir(extension, { recursive: true, withFileTypes: true })
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name))
  const files: Record<string, Uint8Array> = {}
  for (const path of paths.sort()) files[relative(extension, path).replaceAll(sep, '/')] = await readFile(path)
  const manifest = { ...JSON.parse(String(files['manifest.json'])), key: undefined }
  files['manifest.json'] = Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`)
  await writeFile(zip, zipSync(files, { level: 9, mtime: MODIFIED }))
}
