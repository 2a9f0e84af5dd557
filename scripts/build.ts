import { rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { bundle } from './lib/bundle.ts'
import { ROOT } from './lib/root.ts'
import { tsc } from './lib/tsc.ts'

const folder = resolve(process.argv[2] ?? join(ROOT, 'dist'))
const types = join(folder, 'types')

await bundle(folder)
await rm(types, { recursive: true, force: true })
if (!tsc('--project', 'tsconfig.sdk.json', '--outDir', types)) process.exit(1)
console.log(`Built the extension, the host and the SDK's types in ${folder}`)
