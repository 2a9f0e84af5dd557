import { writeFile } from 'node:fs/promises'
import { TOOL_REFERENCE_FILE, toolReference } from './lib/tool-reference.ts'

await writeFile(TOOL_REFERENCE_FILE, toolReference())
