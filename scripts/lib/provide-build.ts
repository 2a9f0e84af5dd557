import { join, resolve } from 'node:path'

/** The build for the demo and the tests: the folder that TABREINS_BUILD names, or a new one in `scratch`. */
export async function provideBuild(scratch: string): Promise<string> {
  if (process.env.TABREINS_BUILD) return resolve(process.env.TABREINS_BUILD)
  const folder = join(scratch, 'dist')
  const { bundle } = await import('./bundle.ts')
  await bundle(folder)
  return folder
}
