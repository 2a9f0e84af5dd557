import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, writeFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import type { Setting, Stage } from './stage/stage.ts'

/** Runs a shell, on our own input, in which `tabreins` drives the stage and $GITEA and the like are the apps' origins. */
export async function byHand(settings: Setting[], stage: Stage, build: string): Promise<void> {
  const bin = join(stage.home, 'by-hand')
  await mkdir(bin)
  const command = `#!/bin/sh\nexec "${process.execPath}" "${join(build, 'host/cli.js')}" "$@"\n`
  await writeFile(join(bin, 'tabreins'), command, { mode: 0o755 })
  const env: NodeJS.ProcessEnv = { ...process.env, TABREINS_HOME: stage.home, PATH: bin + delimiter + process.env.PATH }
  for (const { name, app } of settings) {
    const { url, folder, startPages } = app
    const variable = name.toUpperCase().replaceAll('-', '_')
    env[variable] = url
    console.log(`$${variable} is ${url}, with its files in ${folder}. Some pages:`)
    console.log(`  ${startPages.map((page) => page.slice(url.length)).join(' ')}`)
  }
  console.log(
    `TABREINS_HOME is ${stage.home}. Begin with "tabreins open ADDRESS". Leaving this shell stops everything.`,
  )
  await once(spawn('bash', { cwd: stage.project, env, stdio: 'inherit' }), 'exit')
}
