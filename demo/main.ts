import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { mkdtemp } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf } from '../protocol/errors.ts'
import { provideBuild } from '../scripts/lib/provide-build.ts'
import { provideBrowser } from '../scripts/lib/provision.ts'
import { LOOPBACK_NAMES_ONLY, startScratchBrowser } from '../scripts/lib/scratch-browser.ts'
import { Agent } from './agent.ts'
import { bookRepair } from './book-repair.ts'

async function runDemo(scratch: string, url: string | undefined): Promise<void> {
  const home = join(scratch, 'home')
  const profile = join(scratch, 'profile')
  const executable = await provideBrowser()
  const cli = join(await provideBuild(scratch), 'host/cli.js')
  const tabreins = (...args: string[]): unknown =>
    execFileSync(process.execPath, [cli, ...args, '--user-data-dir', profile], {
      env: { ...process.env, TABREINS_HOME: home },
    })
  tabreins('setup')
  // On Windows this gives the registry keys back to the user's own install, after Ctrl+C too.
  if (process.platform === 'win32')
    process.on('SIGINT', () => process.exit(130)).on('exit', () => tabreins('uninstall'))

  const headless = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY
  console.log(`Starting ${executable}${headless ? ', headless,' : ''} on a scratch profile`)
  const browser = await startScratchBrowser({ executable, profile, headless, flags: url ? [] : [LOOPBACK_NAMES_ONLY] })
  const agent = new Agent()
  try {
    await browser.installExtension(join(home, 'extension'))
    await agent.connect(cli, home)
    if (url) await agent.call('inspect', { tabId: await agent.open(url) })
    else await bookRepair(agent)
  } finally {
    await agent.close()
    await browser.close()
  }
}

const scratch = await mkdtemp(join(tmpdir(), 'tabreins-demo-'))
try {
  await runDemo(scratch, process.argv[2])
} catch (error) {
  console.error(`\nThe demo failed: ${messageOf(error)}`)
  process.exitCode = 1
} finally {
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }))
}
