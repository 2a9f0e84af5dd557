import { isBuiltin } from 'node:module'
import { posix } from 'node:path'
import { parseSync, Visitor } from 'vite'

export const PARTS: string[] = ['protocol', 'host', 'extension/background', 'extension/content', 'extension/sidepanel']
const TOOLS = 'extension/background/tools/'
const BROWSER = 'extension/background/browser/'
const GUARDED_APIS = ['debugger', 'scripting']

function partOf(path: string): string | undefined {
  return PARTS.find((part) => path.startsWith(`${part}/`))
}

function packageProblem(part: string | undefined, name: string): string | undefined {
  if (part === 'protocol' && name !== 'zod') return 'protocol/ runs everywhere, so its only package is zod'
  if (part !== 'host' && isBuiltin(name)) return 'only host/ runs in Node'
  return undefined
}

function importProblem(file: string, specifier: string): string | undefined {
  const part = partOf(file)
  if (!specifier.startsWith('.')) return packageProblem(part, specifier)
  const target = posix.join(posix.dirname(file), specifier)
  if (file.startsWith(TOOLS) && target.startsWith(TOOLS) && file !== `${TOOLS}index.ts`) {
    return 'a tool does not import another tool'
  }
  if (partOf(target) === part || partOf(target) === 'protocol' || target === 'package.json') return undefined
  // This gives the name of the built script, and none of its code.
  if (file.startsWith(BROWSER) && partOf(target) === 'extension/content' && target.endsWith('?iife')) return undefined
  return `${part}/ imports only its own files and protocol/`
}

/** What one source file does against the architecture. `file` is relative to the root. Biome finds the cycles. */
export function brokenRules(file: string, source: string): string[] {
  const broken: string[] = []
  const checkImport = (specifier: unknown): void => {
    const problem = typeof specifier === 'string' && importProblem(file, specifier)
    if (problem) broken.push(`${file} imports ${specifier}: ${problem}`)
  }
  const checkApi = (name: string): void => {
    if (GUARDED_APIS.includes(name) && !file.startsWith(BROWSER)) {
      broken.push(`${file} uses chrome.${name}: only ${BROWSER} may`)
    }
  }
  const isExtensionApi = (node: { type: string; name?: unknown } | null): boolean =>
    node?.type === 'Identifier' && (node.name === 'chrome' || node.name === 'browser')

  new Visitor({
    ImportDeclaration: (node): void => checkImport(node.source.value),
    ExportAllDeclaration: (node): void => checkImport(node.source.value),
    ExportNamedDeclaration: (node): void => checkImport(node.source?.value),
    ImportExpression: (node): void => checkImport(node.source.type === 'Literal' && node.source.value),
    MemberExpression({ object, property }): void {
      if (isExtensionApi(object) && property.type === 'Identifier') checkApi(property.name)
    },
    VariableDeclarator({ id, init }): void {
      if (!isExtensionApi(init) || id.type !== 'ObjectPattern') return
      for (const one of id.properties)
        if (one.type === 'Property' && one.key.type === 'Identifier') checkApi(one.key.name)
    },
  }).visit(parseSync(file, source).program)
  return broken
}
