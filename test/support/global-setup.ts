import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { refuseWindows } from '../../scripts/lib/not-on-windows.ts'
import { provideBuild } from '../../scripts/lib/provide-build.ts'
import { provideBrowser, provideSshd, provideXvfb } from '../../scripts/lib/provision.ts'

/** Each run works in a folder of its own, so that runs never disturb each other or dist/. */
export default async function setup({ vitest }) {
  // Each project with a browser calls this, and the first serves them all.
  if (vitest.getProvidedContext().run) return undefined
  refuseWindows('The browser tests')
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'tabreins-')))
  const remove = () => rm(scratch, { recursive: true, force: true, maxRetries: 3 })
  const mode = process.env.NODE_ENV
  try {
    // Vitest's NODE_ENV would make this a development build.
    process.env.NODE_ENV = 'production'
    const dist = await provideBuild(scratch)
    vitest.provide('run', { scratch, dist, browser: await provideBrowser(), xvfb: provideXvfb(), sshd: provideSshd() })
  } catch (error) {
    await remove()
    throw error
  } finally {
    process.env.NODE_ENV = mode
  }
  return remove
}
