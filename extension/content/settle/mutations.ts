import { attribute } from '../dom/dom.ts'

/** The nodes that have changed. */
export type Mutations = {
  added: Set<Node>
  touched: Set<Node>
  /** Elements with a class or an attribute of the page's own making that is new, gone or different: `.open`, `data-state`. */
  marked: Map<Element, Set<string>>
  /** With each node's former parent. */
  removed: Map<Node, Node>
  overflowed: boolean
}

const RECORDED_NODES = 1_000
const STATE_ATTRIBUTES = /^(hidden|open|disabled|checked|selected|value|href|aria-.*)$/

export function noMutations(): Mutations {
  return { added: new Set(), touched: new Set(), marked: new Map(), removed: new Map(), overflowed: false }
}

function showing(style: string | null): string {
  return style?.match(/(display|visibility|opacity|max-height):[^;]*/g)?.join() ?? ''
}

export function recordMutation(into: Mutations, mutation: MutationRecord): void {
  if (into.added.size + into.touched.size + into.marked.size + into.removed.size > RECORDED_NODES) {
    into.overflowed = true
    return
  }
  const { target, attributeName: name, oldValue } = mutation
  for (const node of mutation.removedNodes) if (!into.added.delete(node)) into.removed.set(node, target)
  for (const node of mutation.addedNodes) into.added.add(node)
  if (mutation.type === 'characterData') into.touched.add(target)
  if (!name || !(target instanceof Element)) return
  const value = attribute(target, name)
  if (value === oldValue) return
  if (name === 'style' ? showing(value) !== showing(oldValue) : STATE_ATTRIBUTES.test(name)) into.touched.add(target)
  else if (name === 'class' || name.startsWith('data-')) {
    const marks = into.marked.get(target) ?? new Set()
    const [before, now] = [new Set(oldValue?.split(/\s+/)), new Set(value?.split(/\s+/))]
    if (name !== 'class') marks.add(name)
    else for (const one of [...before, ...now]) if (one && before.has(one) !== now.has(one)) marks.add(`.${one}`)
    into.marked.set(target, marks)
  }
}
