import { cp, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { cached, type Packages, type Programs, providePrograms } from '../sandbox/programs.ts'
import { Sandbox, type Server } from '../sandbox/sandbox.ts'
import type { App, Avoid, RunningApp, SignIn } from './app.ts'

export type SeedRequest = [method: string, path: string, json: object]

/** How to install, seed and serve an app. Addresses are paths from its origin. */
export type Recipe = {
  name: string
  packages: Packages
  /** The first contents of /data. The template is made again when these, the scripts or the packages change. */
  files: Record<string, string>
  /** A script that sets the app up in /data. */
  setUp?: string
  /** A script that serves it on 127.0.0.1:$PORT, whose address is $URL. */
  serve: string
  readyPath: string
  /** Requests that put in the data which only the running app can. */
  seed?: { headers: Record<string, string>; requests: SeedRequest[] }
  signIn?: SignIn
  startPages: string[]
  avoid: Avoid
}

async function makeTemplate({ files, setUp, serve, readyPath, seed }: Recipe, sandbox: Sandbox): Promise<void> {
  await sandbox.create(files)
  if (setUp) await sandbox.run(setUp)
  if (!seed) return
  const server = await sandbox.serve(serve, readyPath)
  try {
    const headers = { 'content-type': 'application/json', ...seed.headers }
    for (const [method, path, body] of seed.requests) {
      const response = await fetch(server.url + path, { method, headers, body: JSON.stringify(body) })
      const answer = await response.text()
      if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${answer}`)
    }
  } finally {
    await server.stop()
  }
}

async function install(recipe: Recipe): Promise<{ programs: Programs; template: string }> {
  const { name, packages, files, setUp, seed } = recipe
  const programs = await providePrograms(packages)
  const template = await cached(name, [packages, files, setUp, seed], (folder) =>
    makeTemplate(recipe, new Sandbox(programs, folder)),
  )
  return { programs, template }
}

async function start(recipe: Recipe): Promise<RunningApp> {
  const { programs, template } = await install(recipe)
  const folder = await mkdtemp(join(tmpdir(), `tabreins-${recipe.name}-`))
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 5 })
  const sandbox = new Sandbox(programs, folder)
  let server: Server
  try {
    await cp(template, folder, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true })
    server = await sandbox.serve(recipe.serve, recipe.readyPath)
  } catch (error) {
    await remove()
    throw error
  }
  const { url } = server
  return {
    url,
    signIn: recipe.signIn && { ...recipe.signIn, url: url + recipe.signIn.url },
    startPages: recipe.startPages.map((path) => url + path),
    avoid: recipe.avoid,
    folder,
    run: (script) => sandbox.run(script),
    stop: () => server.stop().then(remove),
  }
}

export function appFrom(recipe: Recipe): App {
  return { name: recipe.name, install: async () => void (await install(recipe)), start: () => start(recipe) }
}
