import { type ESTree, parseSync, Visitor } from 'vite'

/** What the syntax of one file shows, as far as the architecture's rules ask. */
export type SourceFacts = {
  /** `names` is `['*']` where the whole module is taken. */
  imports: { specifier: string; names: string[] }[]
  /** Such as `debugger`, for `chrome.debugger`. */
  extensionApis: string[]
  debuggerCommands: string[]
  /** The start of each piece of code that keeps state in the module, or does something when it is imported. */
  importEffects: string[]
}

const COMMAND_NAME = /^[A-Z][A-Za-z]+\.[a-z][A-Za-z]+$/
const LISTENING = ['on', 'once', 'emit']
const SESSION_NAME = /(session|debugger|cdp)$/i
const EXTENSION_GLOBALS = ['chrome', 'browser']
/** A call that begins with one of these names reaches outside the module. */
const ACTIVE_GLOBALS =
  /^(chrome|browser|document|window|process|fetch|set(Timeout|Interval|Immediate)|queueMicrotask|requestAnimationFrame|addEventListener|\w+Observer|WebSocket|Worker)$/
const ACTIVE_MODULES = /^node:(fs|child_process|net|http|timers)/
const DECLARATION = /Declaration$/

function nameOf(node: ESTree.Node | null | undefined): string {
  if (node?.type === 'Identifier' || node?.type === 'PrivateIdentifier') return node.name
  if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]?.value.raw ?? ''
  return node?.type === 'Literal' ? String(node.value) : ''
}

/** `c` in `a.b.c`. */
function lastNameOf(node: ESTree.Node | null): string {
  return nameOf(node?.type === 'MemberExpression' ? node.property : node)
}

/** `a` in `a.b.c`. */
function firstNameOf(node: ESTree.Node): string {
  return node.type === 'MemberExpression' ? firstNameOf(node.object) : nameOf(node)
}

function importsOf(program: ESTree.Program): SourceFacts['imports'] {
  const imports: SourceFacts['imports'] = []
  const add = (source: ESTree.Node | null, names: string[]): void => {
    if (source?.type === 'Literal') imports.push({ specifier: nameOf(source), names })
  }
  new Visitor({
    ImportDeclaration: ({ source, specifiers }): void =>
      add(
        source,
        specifiers.map((one) => (one.type === 'ImportSpecifier' ? nameOf(one.imported) : '*')),
      ),
    ExportNamedDeclaration: ({ source, specifiers }): void =>
      add(
        source,
        specifiers.map(({ local }) => nameOf(local)),
      ),
    ExportAllDeclaration: ({ source }): void => add(source, ['*']),
    ImportExpression: ({ source }): void => add(source, ['*']),
    TSImportType: ({ source }): void => add(source, []),
  }).visit(program)
  return imports
}

function extensionApisOf(program: ESTree.Program): string[] {
  const apis: string[] = []
  const isApi = (node: ESTree.Node | null): boolean =>
    EXTENSION_GLOBALS.includes(nameOf(node)) || lastNameOf(node) === 'chrome'
  new Visitor({
    MemberExpression({ object, property }): void {
      if (isApi(object)) apis.push(nameOf(property))
    },
    VariableDeclarator({ id, init }): void {
      if (!isApi(init) || id.type !== 'ObjectPattern') return
      for (const one of id.properties) if (one.type === 'Property') apis.push(nameOf(one.key))
    },
  }).visit(program)
  return apis
}

function debuggerCommandsOf(program: ESTree.Program): string[] {
  const commands: string[] = []
  new Visitor({
    CallExpression({ callee, arguments: [first] }): void {
      const [method, command] = [lastNameOf(callee), nameOf(first)]
      const isOnSession = callee.type === 'MemberExpression' && SESSION_NAME.test(lastNameOf(callee.object))
      if (COMMAND_NAME.test(command) && !LISTENING.includes(method)) commands.push(command)
      else if (method === 'sendEverywhere' || (method === 'send' && isOnSession)) commands.push(method)
    },
  }).visit(program)
  return commands
}

function importEffectsOf(program: ESTree.Program): ESTree.Node[] {
  const effects: ESTree.Node[] = []
  const activeImports: string[] = []
  for (const statement of program.body) {
    const node = (statement.type === 'ExportNamedDeclaration' && statement.declaration) || statement
    if (!DECLARATION.test(node.type) && node.type !== 'TSDeclareFunction') effects.push(node)
    if (node.type === 'VariableDeclaration' && node.kind !== 'const' && !node.declare) effects.push(node)
    if (node.type !== 'ImportDeclaration') continue
    if (node.specifiers.length === 0) effects.push(node)
    if (ACTIVE_MODULES.test(node.source.value)) activeImports.push(...node.specifiers.map(({ local }) => local.name))
  }

  // Code in a function, or in a field of an instance, runs later.
  const deferred: ESTree.Node[] = []
  const defer = (node: ESTree.Node): void => void deferred.push(node)
  const note = (node: ESTree.Node): void => {
    if (![...deferred, ...effects].some(({ start, end }) => start <= node.start && node.end <= end)) effects.push(node)
  }
  const checkCall = (node: ESTree.CallExpression | ESTree.NewExpression): void => {
    const name = firstNameOf(node.callee)
    const isCalledAtOnce = node.callee.type === 'ParenthesizedExpression'
    if (isCalledAtOnce || ACTIVE_GLOBALS.test(name) || activeImports.includes(name)) note(node)
    else if (/^(then|listen|add(Event)?Listener)$/.test(lastNameOf(node.callee))) note(node)
  }
  new Visitor({
    FunctionDeclaration: defer,
    FunctionExpression: defer,
    ArrowFunctionExpression: defer,
    PropertyDefinition: (node): void => void (node.static || defer(node)),
    AwaitExpression: note,
    CallExpression: checkCall,
    NewExpression: checkCall,
  }).visit(program)
  return effects
}

export function factsOf(file: string, source: string): SourceFacts {
  const { program } = parseSync(file, source)
  return {
    imports: importsOf(program),
    extensionApis: extensionApisOf(program),
    debuggerCommands: debuggerCommandsOf(program),
    importEffects: importEffectsOf(program).map(({ start, end }) => source.slice(start, end).replace(/\n.*/s, '')),
  }
}
