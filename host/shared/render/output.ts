import type { Result } from '../../../protocol/result.ts'
import type { Declaration } from '../../../protocol/tools/declaration.ts'
import { declarationOf, isToolName, TOOL_NAMES } from '../../../protocol/tools/index.ts'
import type { Line, Rendering } from '../../../protocol/tools/rendering.ts'
import { fenceInline, neutralize } from './fence.ts'

/** A tool's own fields as text, by where each piece goes. `content` is not fenced yet. */
export type OutputText = Record<'facts' | 'conclusions' | 'rows' | 'content' | 'remarks', string[]> & {
  showsDocument: boolean
}

/** The other files of this folder print these, or leave them out on purpose. Any other field is printed here. */
const RENDERED_ELSEWHERE: string[] = [
  'ok',
  'error',
  'tabId',
  'url',
  'title',
  'status',
  'contentType',
  'page',
  'changes',
  'observed',
  'diagnostics',
  'events',
  'notes',
  'target',
  'completed',
  'requested',
  'dispatched',
  'settled',
  'pending',
  'partial',
  'assetCache',
  'outdated',
  'overrides',
  'steps',
] satisfies (keyof Result)[]

/** The tool's own renderer, or else that of any tool with the field, since a step's result does not name its tool. */
function rendererOf(field: string, tool: string): NonNullable<Declaration['render']>[string] {
  const owner = [tool, ...TOOL_NAMES].filter(isToolName).find((name) => declarationOf(name).render?.[field])
  return owner && declarationOf(owner).render?.[field]
}

function asText(lines: (Line | false | undefined)[] = []): string[] {
  return lines.flatMap((line) =>
    line ? line.pieces.map(({ text, isOwn }) => (isOwn ? neutralize(text) : fenceInline(text))).join('') : [],
  )
}

export function renderOutput(result: Result, tool: string = ''): OutputText {
  const renderings = Object.entries(result).flatMap(([field, value]): Rendering | [] => {
    if (value === undefined || value === null || RENDERED_ELSEWHERE.includes(field)) return []
    return rendererOf(field, tool)?.(value, result) ?? { content: [`${field}: ${JSON.stringify(value)}`] }
  })
  return {
    facts: renderings.flatMap(({ facts }) => asText(facts)),
    conclusions: renderings.flatMap(({ conclusion }) => asText([conclusion])),
    rows: renderings.flatMap(({ rows }) => asText(rows)),
    content: renderings.flatMap(({ content = [] }) => content.flatMap((text) => text || [])),
    remarks: renderings.flatMap(({ remarks }) => asText(remarks)),
    showsDocument: renderings.some(({ showsDocument }) => showsDocument),
  }
}
