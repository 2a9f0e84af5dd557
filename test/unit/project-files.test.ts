import { randomBytes } from 'node:crypto'
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { localDisk } from '../../host/workspace/files/disk.ts'
import { findProject, resolveInProject } from '../../host/workspace/files/project.ts'
import { saveImage } from '../../host/workspace/files/save-image.ts'
import { checkUploads, readUploadPiece } from '../../host/workspace/files/uploads.ts'
import { check } from './support/property.ts'
import { scratchFolder } from './support/scratch.ts'

const PNG = Buffer.from('89504e470d0a1a0a0000000d', 'hex')

/** A project inside a dot folder, beside a folder whose name starts like its own. */
function makeProject() {
  const base = join(scratchFolder(), '.work')
  const project = join(base, 'app')
  for (const folder of ['app/docs', 'app/.git', 'app-secrets']) mkdirSync(join(base, folder), { recursive: true })
  for (const file of ['app/docs/a.txt', 'app/.env', 'app/.git/config', 'app/fake.png', 'app-secrets/key']) {
    writeFileSync(join(base, file), 'text')
  }
  const links = { out: '../app-secrets', env: '.env', inside: 'docs', 'dangling.png': '../new.png', loop: 'loop' }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(project, name))
  return project
}

test('the working directory is the project, unless it is the home or the root', async () => {
  const project = makeProject()
  expect(await findProject(undefined, join(project, 'inside'))).toBe(join(project, 'docs'))
  expect(await findProject(undefined, homedir())).toBeUndefined()
  expect(await findProject(undefined, '/')).toBeUndefined()
  await expect(findProject(join(project, 'missing'))).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  await expect(checkUploads(localDisk(undefined), ['a.txt'])).rejects.toThrow(/--project/)
})

test.each([
  '../app-secrets/key',
  'out/key',
  '.env',
  'env',
  'docs/../.git/config',
  'docs',
  'missing',
  'loop',
  'a\0b',
  'docs/a.txt/b',
])('uploading %j is refused', async (path) => {
  await expect(checkUploads(localDisk(makeProject()), ['docs/a.txt', path])).rejects.toMatchObject({
    code: 'PATH_REFUSED',
  })
})

test('no spelling of a path leads out of the project or to a dotfile', () => {
  const project = makeProject()
  const part = fc.constantFrom(
    '..',
    '.',
    '',
    'docs',
    'inside',
    'out',
    'env',
    '.git',
    'app',
    'app-secrets',
    'key',
    'new',
  )
  return check(
    fc.asyncProperty(fc.array(part, { minLength: 1, maxLength: 5 }), fc.boolean(), async (parts, isAbsolute) => {
      const outcome = await resolveInProject(project, [isAbsolute ? project : '.', ...parts].join('/')).catch(
        (error) => error,
      )
      if (typeof outcome !== 'string') return outcome.code === 'PATH_REFUSED'
      return `${outcome}/`.startsWith(`${project}/`) && !/\/\.|^\/(out|env)\b/.test(outcome.slice(project.length))
    }),
  )
})

test('an upload is read back whole in pieces, until the file changes', async () => {
  const project = makeProject()
  const bytes = randomBytes(1_200_000)
  writeFileSync(join(project, 'Résumé #1.PDF'), bytes)
  const [upload] = await checkUploads(localDisk(project), ['Résumé #1.PDF'])
  expect(upload.file).toMatchObject({ name: 'Résumé #1.PDF', type: 'application/pdf', size: bytes.length })
  let read = Buffer.alloc(0)
  while (read.length < bytes.length)
    read = Buffer.concat([read, Buffer.from(await readUploadPiece(upload, read.length), 'base64')])
  expect(read.equals(bytes)).toBe(true)
  appendFileSync(join(project, 'Résumé #1.PDF'), 'more')
  await expect(readUploadPiece(upload, 0)).rejects.toThrow(/changed/)
})

test('uploads of over 100 MB in all are TOO_LARGE', async () => {
  const project = makeProject()
  truncateSync(join(project, 'docs/a.txt'), 100 * 1024 * 1024)
  expect(await checkUploads(localDisk(project), ['docs/a.txt'])).toHaveLength(1)
  await expect(checkUploads(localDisk(project), ['docs/a.txt', 'fake.png'])).rejects.toMatchObject({
    code: 'TOO_LARGE',
  })
})

test('an image is saved in new folders, and replaces an image', async () => {
  const project = makeProject()
  await saveImage(localDisk(project), 'shots/new/a.PNG', PNG)
  const second = Buffer.concat([PNG, PNG])
  expect(readFileSync(await saveImage(localDisk(project), 'shots/new/a.PNG', second))).toEqual(second)
})

test.each([
  'fake.png',
  'a.txt',
  'a',
  '.a.png',
  '.git/a.png',
  '../a.png',
  'out/a.png',
  'dangling.png',
  'docs/a.txt/a.png',
])('saving as %j is refused', async (path) => {
  await expect(saveImage(localDisk(makeProject()), path, PNG)).rejects.toMatchObject({ code: 'PATH_REFUSED' })
})

test('a key file is not uploaded, under its own name or through a link, but a folder may have such a name', async () => {
  const project = makeProject()
  mkdirSync(join(project, 'site.env'))
  const keys = ['server.pem', 'prod.env', 'id_rsa.bak']
  for (const name of [...keys, 'site.env/a.txt']) writeFileSync(join(project, name), 'text')
  symlinkSync('server.pem', join(project, 'notes.txt'))
  for (const name of [...keys, 'notes.txt'])
    await expect(checkUploads(localDisk(project), [name])).rejects.toThrow(/key file/)
  expect(await checkUploads(localDisk(project), ['site.env/a.txt'])).toHaveLength(1)
})
