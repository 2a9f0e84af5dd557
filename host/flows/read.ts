import { buffer } from 'node:stream/consumers'
import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser'
import type { z } from 'zod'
import { ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { clip, quote } from '../../protocol/text.ts'
import { lineAt, parseSyntax } from '../shared/jsonc.ts'
import { type Disk, findExisting, piecesOf } from '../workspace/files/disk.ts'
import { pathRefused } from '../workspace/files/project.ts'
import { FLOW_FILE, type Flow, flowSchema } from './format.ts'

type Path = PropertyKey[]

/** A flow whose structure has passed. `faultAt` makes the error for anything else that is wrong, with its line. */
export type FlowFile = { flow: Flow; faultAt(path: Path, cause: string): ToolError }

const DEEPEST = 12

export function requireFlowName(path: string): void {
  if (!FLOW_FILE.test(path)) throw pathRefused(path, 'does not end in .flow.json. Give a name such as refund.flow.json')
}

/** Of the shapes that a value could have had, the one that it came nearest to. */
function plainIssue(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  if (issue.code !== 'invalid_union') return issue
  const [nearest] = issue.errors.toSorted((one, other) => one.length - other.length)[0] ?? []
  return nearest ? plainIssue({ ...nearest, path: [...issue.path, ...nearest.path] }) : issue
}

/** The first of a schema's complaints about the value at `base`. */
export function faultOf(
  { faultAt }: Pick<FlowFile, 'faultAt'>,
  base: Path,
  { issues: [first] }: z.ZodError,
): ToolError {
  const issue = first && plainIssue(first)
  if (issue?.code === 'unrecognized_keys')
    return faultAt(
      [...base, ...issue.path, ...issue.keys.slice(0, 1)],
      `${quote(issue.keys[0] ?? '')} does not belong here`,
    )
  const path = [...base, ...(issue?.path ?? [])]
  return faultAt(
    path,
    `${quote(String(path.findLast((key) => typeof key === 'string') ?? 'the flow'))}: ${issue?.message}`,
  )
}

function tooDeep(node: Node, depth: number): Node | undefined {
  return depth > 2 * DEEPEST ? node : node.children?.map((child) => tooDeep(child, depth + 1)).find(Boolean)
}

export function parseFlow(name: string, text: string): FlowFile {
  const fault = (offset: number, cause: string): ToolError =>
    new ToolError(
      'INVALID_FLOW',
      `${clip(name, 200)}, line ${lineAt(text, offset)}: ${cause.replace(/\.$/, '')}. No step was run.`,
    )
  if (!text.trim()) throw fault(0, 'the file is empty')
  const tree = parseSyntax(text)
  if ('cause' in tree) throw fault(tree.offset, tree.cause)
  const deep = tooDeep(tree, 0)
  if (deep) throw fault(deep.offset, 'the values are nested too deeply')
  const faultAt = (path: Path, cause: string): ToolError => {
    const keys = path.map((key) => (typeof key === 'number' ? key : String(key)))
    const nodes = keys.map((_key, index) => findNodeAtLocation(tree, keys.slice(0, index + 1)))
    return fault(nodes.findLast(Boolean)?.offset ?? 0, cause)
  }
  const { data, error } = flowSchema.safeParse(getNodeValue(tree))
  if (error) throw faultOf({ faultAt }, [], error)
  return { flow: data, faultAt }
}

export async function readFlow(disk: Disk, given: string): Promise<FlowFile> {
  requireFlowName(given)
  const { stats } = await findExisting(disk, given)
  if (stats.kind !== 'file') throw pathRefused(given, 'is not a file')
  if (stats.size > LIMITS.flowBytes)
    throw new ToolError('TOO_LARGE', `${clip(given, 200)}, line 1: a flow can be at most 1 MB. No step was run.`)
  const text = new TextDecoder().decode(await buffer(piecesOf(disk, given, stats)))
  const broken = text.indexOf('\ufffd')
  if (broken < 0) return parseFlow(given, text)
  throw new ToolError(
    'INVALID_FLOW',
    `${clip(given, 200)}, line ${lineAt(text, broken)}: the file is not UTF-8 text; save it as UTF-8. No step was run.`,
  )
}
