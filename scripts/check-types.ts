import solution from '../tsconfig.json' with { type: 'json' }
import { tsc } from './lib/tsc.ts'

// Each runtime is compiled alone, with only its own globals.
const failed = solution.references.filter(({ path }) => !tsc('--project', path))
if (failed.length > 0) {
  console.error(`Type errors in ${failed.map(({ path }) => path).join(', ')}`)
  process.exit(1)
}
