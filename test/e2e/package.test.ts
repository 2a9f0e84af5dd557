import { execFile } from 'node:child_process'
import { cp, mkdir, readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { strFromU8, unzipSync } from 'fflate'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { ROOT } from '../../scripts/lib/root.ts'
import { Agent, Home } from '../support/index.ts'
import { Site } from '../support/site.ts'

/** Installs the last commit from its git URL in place of the tarball. That needs the registry, so CI does not. */
const FROM_GIT = process.env.TABREINS_TEST_INSTALL === 'git'
/** More than half is PDF.js and the libraries for models, which load only when they are needed. */
const LARGEST_TARBALL_BYTES = 2_300_000

const home = new Home()
const checkout = join(home.folder, 'checkout')
const installed = join(home.project, 'node_modules/tabreins')
let tarball: string

async function run(cwd: string, program: string, ...args: string[]) {
  // Vitest's NODE_ENV would make a development build, and npm's own variables point at this checkout.
  const own = Object.entries({ ...home.env, NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS }).filter(
    ([name]) => !/^(NODE_ENV|npm_(package_|config_.*prefix))/.test(name),
  )
  const { stdout } = await promisify(execFile)(program, args, { cwd, env: Object.fromEntries(own) }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`)
  })
  return stdout
}

beforeAll(async () => {
  // A copy with nothing built, so that `npm pack` has to build, and leaves dist/ alone.
  const filter = (path) => !/^(\.git|\.cache|dist|node_modules|test)$/.test(relative(ROOT, path))
  await cp(ROOT, checkout, { recursive: true, preserveTimestamps: true, filter })
  await symlink(join(ROOT, 'node_modules'), join(checkout, 'node_modules'))
  await run(checkout, 'npm', 'pack', '--no-update-notifier')
  tarball = join(
    checkout,
    (await readdir(checkout)).find((name) => name.endsWith('.tgz')),
  )

  await writeFile(join(home.project, 'package.json'), '{ "type": "module" }')
  const source = FROM_GIT ? [`git+${pathToFileURL(ROOT)}`] : ['--offline', '--cache', join(home.folder, 'npm'), tarball]
  await run(home.project, 'npm', 'install', '--no-audit', '--no-update-notifier', ...source)
}, 300_000)

afterAll(async () => {
  await home.untilNoProcess()
  await home.remove()
})

test('the package is small, and brings no other', async () => {
  expect((await stat(tarball)).size).toBeLessThan(LARGEST_TARBALL_BYTES)
  expect((await readdir(join(home.project, 'node_modules'))).filter((name) => name[0] !== '.')).toEqual(['tabreins'])
  expect(await readdir(installed)).toEqual([
    'LICENSE',
    'README.md',
    'SKILL.md',
    'dist',
    'docs',
    'examples',
    'package.json',
  ])
  expect(await readdir(join(installed, 'dist'))).toEqual(['extension', 'host', 'types'])
})

test('the licences of the bundled libraries travel with them', async () => {
  const licences = (part) => readFile(join(installed, 'dist', part, 'third-party-licenses.md'), 'utf8')
  expect(await licences('host')).toMatch(/^## commander /m)
  expect(await licences('extension')).toMatch(/^## preact /m)
})

test('installed, it lets an MCP client and the shell work in a browser', async () => {
  const command = join(home.project, 'node_modules/.bin/tabreins')
  home.prepareLaunch()
  const site = await Site.start()
  const args = ['--launch', '--conversation', 'both']
  const agent = await Agent.start({ ...home, cli: command }, { args })
  onTestFinished(() => Promise.all([agent.close(), site.close(), run(home.project, command, 'launch', '--stop')]))

  const tab = await agent.open(site.page('<input><button onclick="saw(previousSibling.value)">Save</button>'))
  await run(home.project, command, 'fill', tab.id, 'input', 'Ada', ...args)
  await tab.ok('click', { selector: 'text=Save' })
  expect(await site.seen()).toEqual(['Ada'])
})

test("the SDK's example runs", async () => {
  expect((await run(home.project, process.execPath, join(installed, 'examples/order.js'))).split('\n')).toEqual([
    expect.stringContaining('textbox "Name"'),
    'Sunflower seeds are on their way to Ada.',
    'There is no Cactus, only Basil and Sunflower.',
    '',
  ])
})

test("the SDK's types serve a strict TypeScript project, and say what the source says", async () => {
  const project = join(home.project, 'typed')
  await mkdir(project)
  await cp(join(ROOT, 'test/fixtures/sdk-consumer/consumer.ts'), join(project, 'consumer.ts'))
  await cp(join(installed, 'examples/order.js'), join(project, 'order.js'))
  const compile = async (compilerOptions, files) => {
    const common = { strict: true, noEmit: true, module: 'nodenext', target: 'es2022', types: [] }
    await writeFile(
      join(project, 'tsconfig.json'),
      JSON.stringify({ compilerOptions: { ...common, ...compilerOptions }, files }),
    )
    return run(project, process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'))
  }
  expect(await compile({ exactOptionalPropertyTypes: true }, ['consumer.ts'])).toBe('')

  await writeFile(
    join(project, 'same.ts'),
    `import type * as Built from '../node_modules/tabreins/dist/types/sdk-types.ts'
    import type * as Source from ${JSON.stringify(join(checkout, 'host/client/sdk-types.ts'))}
    declare let built: [Built.ErrorCode, Built.WireResult, Built.Promised, Omit<Built.ToolArguments, 'list_tabs'>]
    declare let source: [Source.ErrorCode, Source.WireResult, Source.Promised, Omit<Source.ToolArguments, 'list_tabs'>]
    built = source
    source = built`,
  )
  const withNode = {
    target: 'es2024',
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
    skipLibCheck: true,
  }
  expect(await compile({ ...withNode, checkJs: true, allowImportingTsExtensions: true }, ['same.ts', 'order.js'])).toBe(
    '',
  )
})

test('the zip for the Web Store holds the built extension, without the key that the store refuses', async () => {
  const extension = join(checkout, 'dist/extension')
  const { 'manifest.json': manifest, ...others } = unzipSync(
    await readFile(join(checkout, 'dist/tabreins-web-store.zip')),
  )
  const { key, ...expected } = JSON.parse(await readFile(join(extension, 'manifest.json'), 'utf8'))
  expect(JSON.parse(strFromU8(manifest))).toEqual(expected)
  const built = (await readdir(extension, { recursive: true })).filter((path) => /\.\w+$/.test(path))
  expect(['manifest.json', ...Object.keys(others)].sort()).toEqual(built.sort())
  for (const [path, bytes] of Object.entries(others)) {
    expect((await readFile(join(extension, path))).equals(bytes), path).toBe(true)
  }
})
