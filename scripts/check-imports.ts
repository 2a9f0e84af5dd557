import { readdirSync, readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { brokenRules, PARTS } from './lib/import-rules.ts'
import { ROOT } from './lib/root.ts'

const files = PARTS.flatMap((part) =>
  readdirSync(join(ROOT, part), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => `${part}/${name.replaceAll(sep, '/')}`),
)
const broken = files.flatMap((file) => brokenRules(file, readFileSync(join(ROOT, file), 'utf8')))
if (broken.length > 0) {
  console.error(broken.join('\n'))
  process.exit(1)
}
console.log(`The import rules hold in ${files.length} files.`)
