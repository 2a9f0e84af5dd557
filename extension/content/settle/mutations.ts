import { attribute } from '../dom/dom.ts'

/** The nodes that have changed. `removed` gives each node's former parent. */
export type Mutations = { added: Set<Node>; touched: Set<Node>; removed: Map<Node, Node>; overflowed: boolean }

const RECORDED_NODES = 1_000
const STATE_ATTRIBUTES = /^(class|hidden|open|disabled|checked|selected|value|href|aria-.*)$/

export function noMutations(): Mutations {
  return { added: new Set(), touched: new Set(), removed: new Map(), overflowed: false }
}

function showing(style: string | null): string {
  return style?.match(/(display|visibility|opacity):[^;]*/g)?.join() ?? ''
}

export function recordMutation(into: Mutations, mutation: MutationRecord): void {
  if (into.added.size + into.touched.size + into.removed.size > RECORDED_NODES) {
    into.overflowed = true
    return
  }
  const { target, attributeName: name, oldValue } = mutation
  for (const node of mutation.removedNodes) if (!into.added.delete(node)) into.removed.set(node, target)
  for (const node of mutation.addedNodes) into.added.add(node)
  if (mutation.type === 'characterData') into.touched.add(target)
  if (!name || !(target instanceof Element)) return
  const value = attribute(target, name)
  if (name === 'style' ? showing(value) !== showing(oldValue) : value !== oldValue && STATE_ATTRIBUTES.test(name)) {
    into.touched.add(target)
  }
}
