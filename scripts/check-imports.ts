import { readdirSync, readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { ARCHITECTURE } from './lib/architecture.ts'
import { brokenRules } from './lib/import-rules.ts'
import { ROOT } from './lib/root.ts'

const files = Object.keys(ARCHITECTURE.parts).flatMap((part) =>
  readdirSync(join(ROOT, part), { recursive: true, encoding: 'utf8' })
    .filter((name) => /(?<!\.d)\.tsx?$/.test(name))
    .map((name) => `${part}/${name.replaceAll(sep, '/')}`),
)
const texts = Object.fromEntries(files.map((file) => [file, readFileSync(join(ROOT, file), 'utf8')]))
const broken = brokenRules(texts, ARCHITECTURE)
if (broken.length > 0) {
  console.error(`${broken.join('\n')}\nThe layers and rules are in scripts/lib/architecture.ts.`)
  process.exit(1)
}
console.log(`The import rules hold in ${files.length} files.`)
