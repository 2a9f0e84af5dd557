import { execFile } from 'node:child_process'
import { mkdtemp, symlink, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { z } from 'zod'
import { ROOT } from '../../scripts/lib/root.ts'
import { LOOPBACK_NAMES_ONLY } from '../../scripts/lib/scratch-browser.ts'

export type TestRun = { title: string; status: string; ms: number; error: string | undefined }
type Options = { executable: string; parent: string; env?: Record<string, string>; timeout?: number }

const resultSchema = z.object({
  status: z.string(),
  duration: z.number(),
  error: z.object({ message: z.string() }).optional(),
})
const specSchema = z.object({ title: z.string(), tests: z.array(z.object({ results: z.array(resultSchema) })) })
const reportSchema = z.object({
  suites: z.array(z.object({ specs: z.array(specSchema) })),
  errors: z.array(z.object({ message: z.string() })),
})

/** Runs test files under Playwright Test, in a new folder in `parent`, with the browser that the project tests on. */
export async function runPlaywrightTests(
  codes: string[],
  { executable, parent, env, timeout = 30_000 }: Options,
): Promise<TestRun[]> {
  const folder = await mkdtemp(join(parent, 'playwright'))
  const launchOptions = {
    executablePath: executable,
    args: [LOOPBACK_NAMES_ONLY],
    chromiumSandbox: process.getuid?.() !== 0,
  }
  const config = { workers: 1, reporter: 'json', timeout, use: { launchOptions } }
  await symlink(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction')
  await writeFile(join(folder, 'playwright.config.mjs'), `export default ${JSON.stringify(config)}`)
  for (const [index, code] of codes.entries()) await writeFile(join(folder, `${index}.spec.ts`), code)
  const cli = createRequire(import.meta.url).resolve('@playwright/test/cli')
  // It exits with 1 if a test fails, which the report says too.
  const output = await new Promise<string>((resolve) => {
    execFile(process.execPath, [cli, 'test'], { cwd: folder, env: { ...process.env, ...env } }, (_error, stdout) =>
      resolve(stdout),
    )
  })
  const { suites, errors } = reportSchema.parse(JSON.parse(output))
  if (errors[0]) throw new Error(errors[0].message)
  return suites
    .flatMap(({ specs }) => specs)
    .flatMap(({ title, tests }) =>
      tests
        .flatMap(({ results }) => results)
        .map(({ status, duration, error }) => ({ title, status, ms: duration, error: error?.message })),
    )
}
