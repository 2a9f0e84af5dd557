import { isBuiltin } from 'node:module'
import { posix } from 'node:path'
import type { Architecture, Layer, PartRules } from './architecture.ts'
import { factsOf, type SourceFacts } from './source-facts.ts'

type Source = SourceFacts & { file: string; part: string; rules: PartRules }
type Position = { layer: number; sibling: number; depth: number }

const TOOLS = 'extension/background/tools'
const CUTS = ['clip', 'cut', 'quote', '*']

function isIn(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`)
}

function isAmong({ file, part }: Source, paths: string[] = []): boolean {
  return paths.some((path) => isIn(file, `${part}/${path}`))
}

function targetOf(file: string, specifier: string): string {
  return specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : ''
}

function boundaryProblem(source: Source, specifier: string): string | undefined {
  const { file, part, rules } = source
  const target = targetOf(file, specifier)
  if (!target) {
    if (part === 'protocol' && specifier !== 'zod') return 'protocol/ runs everywhere, so its only package is zod'
    return part !== 'host' && !rules.toolOver && isBuiltin(specifier) ? 'only host/ runs in Node' : undefined
  }
  if (isIn(file, TOOLS) && isIn(target, TOOLS) && file !== `${TOOLS}/index.ts`) {
    return 'a tool does not import another tool'
  }
  if (isIn(target, part) || isIn(target, 'protocol') || target === 'package.json') return undefined
  if (rules.toolOver?.some((folder) => isIn(target, folder))) return undefined
  // This gives the name of the built script, and none of its code.
  if (isAmong(source, rules.entryPoints) && isIn(target, 'extension/content') && target.endsWith('?iife'))
    return undefined
  return `${part}/ imports only its own files and ${['protocol', ...(rules.toolOver ?? [])].join('/, ')}/`
}

function positionOf(path: string, folder: string, layers: Layer[]): Position | undefined {
  for (const [layer, siblings] of layers.entries()) {
    for (const [sibling, stack] of [siblings].flat().entries()) {
      const depth = [stack].flat().findIndex((name) => isIn(path, `${folder}/${name}`))
      if (depth >= 0) return { layer, sibling, depth }
    }
  }
  return undefined
}

function mayImport(from: Position, to: Position): boolean {
  return to.layer === from.layer ? to.sibling === from.sibling && to.depth <= from.depth : to.layer < from.layer
}

function layerProblems({ file, imports }: Source, folder: string, layers: Layer[]): string[] {
  if (!isIn(file, folder)) return []
  const own = positionOf(file, folder, layers)
  if (!own) return [`is in no layer of ${folder}/`]
  return imports.flatMap(({ specifier }) => {
    const other = positionOf(targetOf(file, specifier), folder, layers)
    return other && !mayImport(own, other) ? `imports ${specifier}: that is not a lower layer of ${folder}/` : []
  })
}

/** What the file does that its part reserves for some of its files. */
function reservedProblems(source: Source): string[] {
  const { file, rules, imports, extensionApis, debuggerCommands, importEffects } = source
  const reserve = (owners: string[] | undefined, deeds: string[]): string[] =>
    owners && !isAmong(source, owners) ? deeds.map((deed) => `${deed}: only [${owners.join(', ')}] may`) : []
  const uses = (api: string): string[] => (extensionApis.includes(api) ? [`uses chrome.${api}`] : [])
  const cuts = imports
    .filter(({ specifier }) => targetOf(file, specifier) === 'protocol/text.ts')
    .flatMap(({ names }) => names.filter((name) => CUTS.includes(name)))
  return [
    ...reserve(rules.chromeDebugger ?? [], uses('debugger')),
    ...reserve(rules.chromeScripting ?? [], uses('scripting')),
    ...reserve(
      rules.debuggerCommands,
      debuggerCommands.map((command) => `sends a debugger command (${command})`),
    ),
    ...reserve(
      rules.entryPoints,
      importEffects.map((code) => `keeps state or starts work on import (${code})`),
    ),
    ...reserve(
      rules.unmaskedCuts,
      cuts.map((name) => `cuts text without a Redactor (${name})`),
    ),
  ]
}

function cyclesAmong(sources: Source[]): string[] {
  const unvisited = new Map(sources.map((source) => [source.file, source]))
  const cycles: string[] = []
  const visit = (file: string, trail: string[]): void => {
    if (trail.includes(file)) cycles.push(`A cycle: ${[...trail.slice(trail.indexOf(file)), file].join(' -> ')}`)
    const imports = unvisited.get(file)?.imports ?? []
    unvisited.delete(file)
    for (const { specifier } of imports) visit(targetOf(file, specifier), [...trail, file])
  }
  for (const { file } of sources) visit(file, [])
  return cycles
}

/** What these files do against the architecture. `texts` has each one's source, by its path from the root. */
export function brokenRules(texts: Record<string, string>, { parts, layers }: Architecture): string[] {
  const sources = Object.entries(parts).flatMap(([part, rules]) =>
    Object.entries(texts)
      .filter(([file]) => isIn(file, part))
      .map(([file, text]): Source => ({ file, part, rules, ...factsOf(file, text) })),
  )
  const problemsOf = (source: Source): string[] => [
    ...source.imports.flatMap(({ specifier }) => {
      const problem = boundaryProblem(source, specifier)
      return problem ? `imports ${specifier}: ${problem}` : []
    }),
    ...Object.entries(layers).flatMap(([folder, order]) => layerProblems(source, folder, order)),
    ...reservedProblems(source),
  ]
  return [
    ...sources.flatMap((source) => problemsOf(source).map((problem) => `${source.file} ${problem}`)),
    ...cyclesAmong(sources.filter(({ rules }) => rules.noCycles)),
  ]
}
