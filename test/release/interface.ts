// What programs are written against, read from a build as they would meet it.
import { execFile } from 'node:child_process'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { z } from 'zod'

const LIMITS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems']

/** A JSON Schema as one entry for each field, by a path such as `batch.steps[].tool`. */
function fieldsOf(path: string, schema, isRequired = true) {
  const { type = schema.anyOf?.map((option) => option.type).join('|') ?? 'string', properties = {}, items } = schema
  const values = schema.enum ?? schema.known ?? ('const' in schema ? [schema.const] : undefined)
  const limits = LIMITS.filter((name) => Math.abs(schema[name]) < Number.MAX_SAFE_INTEGER)
  const field = { type, required: isRequired || undefined, values }
  return Object.assign(
    { [path]: { ...field, ...Object.fromEntries(limits.map((name) => [name, schema[name]])) } },
    items && fieldsOf(`${path}[]`, items, false),
    ...Object.keys(properties).map((name) =>
      fieldsOf(`${path}.${name}`, properties[name], schema.required?.includes(name) ?? false),
    ),
  )
}

function fieldsOfAll(schemas: [string, object][]) {
  return Object.assign({}, ...schemas.map(([name, schema]) => fieldsOf(name, schema, false)))
}

async function mcpTools(cli: string, env, ...args: string[]) {
  const client = new Client({ name: 'recorder', version: '1.0.0' })
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp', ...args], env }))
  const { tools } = await client.listTools().finally(() => client.close())
  return fieldsOfAll(tools.map(({ name, inputSchema }) => [name, inputSchema]))
}

/** A command and those under it, from their help. A flag is written with what it takes, such as `--count <number>`. */
async function commands(cli: string, env, ...words: string[]) {
  const { stdout } = await promisify(execFile)(process.execPath, [cli, ...words, '--help'], { env })
  const positionals = /^Usage:.*/.exec(stdout)[0].match(/<.+?>|\[(?!options\]|command\]).+?\]/g) ?? []
  const flags = [...stdout.matchAll(/^ {2}((?:-\w, )?--[\w-]+(?: [<[]\S+)?)/gm)].flatMap(([, flag]) => flag.split(', '))
  const found = { [['tabreins', ...words].join(' ')]: { positionals, flags } }
  const lists = stdout.split('\n\n').filter((section) => /^(Commands|Tools):/.test(section))
  for (const name of lists.join('\n').match(/(?<=^ {2})(?!help )[\w-]+/gm) ?? [])
    Object.assign(found, await commands(cli, env, ...words, name))
  return found
}

/** `checkout` gives the limits and result fields that no listing shows. `dist` is its build, and `home` a scratch folder. */
export async function readInterface(checkout: string, dist: string, home: string) {
  const load = (...path: string[]) => import(pathToFileURL(join(...path)).href)
  const [cli, env] = [join(dist, 'host/cli.js'), { ...process.env, TABREINS_HOME: home }]
  const { TOOLS } = await load(checkout, 'protocol/tools/index.ts')
  const { resultSchema } = await load(checkout, 'protocol/result.ts')
  const sdk = await load(dist, 'host/sdk.js')
  const browser = await sdk.connect()
  await browser.close()
  const results = fieldsOf('result', z.toJSONSchema(resultSchema, { unrepresentable: 'any' }))
  const read = {
    mcpTools: await mcpTools(cli, env),
    desktopPreviewTools: await mcpTools(cli, env, '--preset', 'desktop-preview'),
    arguments: fieldsOfAll(Object.keys(TOOLS).map((name) => [name, z.toJSONSchema(z.object(TOOLS[name].shape))])),
    results,
    commands: await commands(cli, env),
    sdkExports: Object.keys(sdk),
    sdkMethods: Object.keys(browser),
    // The other files are chunks, whose names end in a hash.
    entryPoints: (await readdir(join(dist, 'host'))).filter((name) => /(?<!-[\w-]{8})\.js$/.test(name)),
  }
  return JSON.parse(JSON.stringify(read))
}
