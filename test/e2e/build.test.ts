import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, inject, test } from 'vitest'

const built = (path) => readFile(join(inject('run').dist, 'extension', path), 'utf8')

test('the built extension offers pages no resource and no way to call it', async () => {
  const manifest = JSON.parse(await built('manifest.json'))

  expect(manifest).not.toHaveProperty('web_accessible_resources')
  expect(manifest).not.toHaveProperty('externally_connectable')
})

test('zod stays out of the script that every page has to load', async () => {
  expect(await built('content/main.js')).not.toContain('ZodError')
})
