import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { flowJsonSchema } from '../host/flows/format.ts'
import { ROOT } from './lib/root.ts'
import { TOOL_REFERENCE_FILE, toolReference } from './lib/tool-reference.ts'

await writeFile(TOOL_REFERENCE_FILE, toolReference())
await writeFile(join(ROOT, 'docs/flow.schema.json'), `${JSON.stringify(flowJsonSchema(), null, 1)}\n`)
