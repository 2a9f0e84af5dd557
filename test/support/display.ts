import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { inject } from 'vitest'

/** A screen for one headed browser: its own Xvfb, or the machine's display where there is no Xvfb. */
export async function openDisplay() {
  const { xvfb } = inject('run')
  if (!xvfb) {
    if (process.platform === 'linux' && !process.env.DISPLAY) throw new Error('Headed tests need Xvfb or a display.')
    return { env: {}, close: async () => {} }
  }
  // -terminate ends it soon after the browser, even if the test process is killed.
  const args = ['-displayfd', '1', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp', '-terminate', '10']
  const server = spawn(xvfb, args, { stdio: ['ignore', 'pipe', 'ignore'] })
  const exited = once(server, 'exit')
  const [number] = await Promise.race([
    once(server.stdout, 'data'),
    exited.then(() => Promise.reject(new Error('Xvfb did not start.'))),
  ])
  return {
    env: { DISPLAY: `:${String(number).trim()}`, WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: 'x11' },
    async close() {
      server.kill()
      await exited
    },
  }
}
