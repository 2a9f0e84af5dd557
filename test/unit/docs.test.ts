import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import manifest from '../../extension/manifest.ts'
import { ERROR_CODES, resultSchema } from '../../protocol/result.ts'
import { ROOT } from '../../scripts/lib/root.ts'

const read = (file) => readFileSync(join(ROOT, file), 'utf8')
const pages = readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : []))

/** The names in code type in the first column of each table after `heading`. */
function rowNames(file: string, heading = '# ') {
  const text = read(file)
  const cells = text.slice(text.indexOf(heading)).match(/^\|[^|]+/gm)
  return cells.flatMap((cell) => [...cell.matchAll(/`(.+?)`/g)].map(([, name]) => name)).sort()
}

test('docs/troubleshooting.md has every error code, and no other', () => {
  expect(rowNames('docs/troubleshooting.md', '## Error codes')).toEqual([...ERROR_CODES].sort())
})

test('docs/permissions.md has every permission, and no other', () => {
  expect(rowNames('docs/permissions.md')).toEqual([...manifest.permissions, ...manifest.host_permissions].sort())
})

test('docs/sdk.md has every field of a result, and no other', () => {
  expect(rowNames('docs/sdk.md', '## Results')).toEqual(Object.keys(resultSchema.shape).sort())
})

test("the README's table has every page once", () => {
  const listed = [...read('README.md').matchAll(/^\| \[.+?\]\((docs\/.+?)\)/gm)].map(([, page]) => page)
  expect(listed.sort()).toEqual(pages.sort())
})

test.each(['README.md', 'CONTRIBUTING.md', ...pages])('the links in %s lead somewhere', (page) => {
  const prose = read(page).replace(/```.*?```|`.*?`/gs, '')
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, '')
      .replaceAll(' ', '-')
  for (const [link, path, anchor] of prose.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g)) {
    const target = path ? join(dirname(page), path) : page
    expect(existsSync(join(ROOT, target)), link).toBe(true)
    if (anchor)
      expect(
        read(target)
          .match(/^#+ .*/gm)
          .map(anchorOf),
        link,
      ).toContain(anchor)
  }
})

test('SKILL.md starts with the front matter that agents look for', () => {
  expect(read('SKILL.md')).toMatch(/^---\nname: tabreins\ndescription: .{20,1024}\n---\n/)
})
