import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { ROOT } from '../../scripts/lib/root.ts'
import type { Home } from './home.ts'

type Options = {
  /** Text of the page, such as a port or a folder, and what it stands for in this run. */
  standsFor?: Record<string, string>
  /** What the reader does in the browser, by the start of a command. Each entry is used once, in the order given. */
  reader?: [start: string, act: (run: () => Promise<string>) => Promise<string>][]
}

/** A tab's or a request's ID. The first output that shows one says what it stands for from there on. */
const ID = /\b(?:t\d+[a-z]{3}|r\d+)\b/g
/** Times, dates, sizes and versions, which may have other digits in each run. */
const MEASURED = /[\d.]+ m?s\b|\d{4}-\d\d-\d\d [\d:]{8}|(?<=viewport )\d+x\d+|(?<=CLS )[\d.]+|\b\d+\.\d+\.\d+\b/g

const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** The text of each of a page's code blocks in that language. */
export async function blocksOf(page: string, language: string) {
  const text = await readFile(join(ROOT, 'docs', page), 'utf8')
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'gms'))].map(([, block]) => block)
}

function patternOf(line: string, ids: Map<string, string>) {
  if (line === '…') return '(?:.*\n)*?'
  const parts = line.split(new RegExp(`(${ID.source}|${MEASURED.source})`)).map((part, index) => {
    if (index % 2 === 0) return literally(part)
    if (!part.match(ID)) return literally(part).replace(/\d+(?:\\\.\d+)*/g, '[\\d.]+')
    if (ids.has(part)) return ids.get(part)
    ids.set(part, `\\k<${part}>`)
    return `(?<${part}>${ID.source})`
  })
  return `${parts.join('')}\n`
}

/** Fails unless `output` is just the lines shown, where a line `…` stands for any lines. Returns the IDs that were new. */
export function expectShown(shown: string, output: string, title: string, known = new Map<string, string>()) {
  const ids = new Map(known)
  const lines = (text: string) => text.split('\n').flatMap((line) => line.trimEnd() || [])
  const pattern = lines(shown).map((line) => patternOf(line, ids))
  const printed = lines(output).map((line) => `${line}\n`)
  const match = new RegExp(`^${pattern.join('')}$`).exec(printed.join(''))
  if (!match) expect.fail(`${title}\nThe page shows:\n${shown}\nThe output was:\n${output}`)
  return Object.entries(match.groups ?? {})
}

function runInShell(home: Home, command: string) {
  const script = `exec 2>&1 </dev/null\ntabreins() { '${process.execPath}' '${home.cli}' "$@"; }\n${command}`
  return new Promise<string>((resolve) =>
    execFile('sh', ['-c', script], { env: home.env, cwd: home.project }, (_error, output) => resolve(output)),
  )
}

/** Runs the `$` commands of a page's console blocks in the project folder, and compares what they print with the page. */
export async function followGuide(page: string, home: Home, { standsFor = {}, reader = [] }: Options = {}) {
  const places = Object.entries({ '/home/ada/tea': home.project, ...standsFor })
  const inThisRun = (text: string) => places.reduce((text, [shown, real]) => text.replaceAll(shown, real), text)
  const steps = (await blocksOf(page, 'console')).flatMap((block) => block.split(/^\$ /m).slice(1))
  expect(steps, `the commands of ${page}`).not.toEqual([])
  const ids = new Map<string, string>()
  const acts = [...reader]
  let exported = ''
  for (const step of steps) {
    const [written, ...shown] = step.split('\n')
    const command = inThisRun(written).replace(ID, (id) => ids.get(id) ?? id)
    const run = () => runInShell(home, exported + command)
    const output = await (acts.length > 0 && written.startsWith(acts[0][0]) ? acts.shift()[1](run) : run())
    for (const [id, real] of expectShown(inThisRun(shown.join('\n')), output, `${page}: ${written}`, ids))
      ids.set(id, real)
    if (command.startsWith('export ')) exported += `${command}\n`
  }
  expect(acts, 'what the reader had still to do').toEqual([])
}

/** Starts examples/shop.js on a free port, which `standsFor` puts in place of the guides' 4000. */
export async function startSampleShop() {
  const shop = spawn(process.execPath, [join(ROOT, 'examples/shop.js'), '0'], { stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(shop, 'exit')
  onTestFinished(() => shop.kill() && exited)
  const greeting = String(await once(shop.stdout, 'data'))
  const [url, port] = /http:\/\/localhost(:\d+)/.exec(greeting)
  return { greeting, url, standsFor: { ':4000': port } }
}
