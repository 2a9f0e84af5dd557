import { realpath } from 'node:fs/promises'
import { basename, dirname, resolve } from 'node:path'
import { flowName } from '../flows/format.ts'
import { describeSteps } from '../flows/plan.ts'
import { playwrightTestOf } from '../flows/playwright/test-file.ts'
import { readFlow } from '../flows/read.ts'
import { printable } from '../shared/printable.ts'
import { localDisk } from '../workspace/files/disk.ts'
import { refusingOnFailure } from '../workspace/files/project.ts'

export async function exportFlow(path: string): Promise<void> {
  const file = await readFlow(
    localDisk(await refusingOnFailure(path, () => realpath(dirname(resolve(path))))),
    basename(path),
  )
  const steps = describeSteps(file)
  const { code, leftOut } = playwrightTestOf(file.flow, flowName(path))
  for (const number of leftOut)
    console.error(
      printable(
        `Step ${number} (${steps[number - 1]}) has no counterpart in Playwright. The test fails there until you write it.`,
      ),
    )
  process.stdout.write(code)
}
