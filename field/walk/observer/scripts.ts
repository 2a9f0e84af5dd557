import { fileURLToPath } from 'node:url'
import { build } from 'vite'

/** The sources of what the observer runs in a page. */
export type Scripts = { eyes: string; timers: string }

async function bundle(file: string): Promise<string> {
  const entry = fileURLToPath(new URL(`../in-page/${file}`, import.meta.url))
  const lib = { entry, formats: ['iife' as const], name: 'unused' }
  const built = await build({ configFile: false, logLevel: 'error', build: { write: false, minify: false, lib } })
  const [first] = Array.isArray(built) ? built : []
  if (!first) throw new Error(`Vite made no script of ${file}.`)
  return first.output[0].code
}

export async function bundleScripts(): Promise<Scripts> {
  return { eyes: await bundle('main.ts'), timers: await bundle('timers.ts') }
}
