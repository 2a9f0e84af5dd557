import { drawnParent } from './dom.ts'
import { memo } from './memo.ts'

/** A remembered answer that follows from the parent's. It does not recurse, so a tree of any depth will do. */
export function inherited<Value>(
  atTheTop: Value,
  step: (element: Element, above: Value) => Value,
): (element: Element) => Value {
  const answers = memo((_: null) => new Map<Element, Value>())
  return (element) => {
    const known = answers(null)
    const unknown: Element[] = []
    let at: Element | null = element
    for (; at && !known.has(at); at = drawnParent(at)) unknown.push(at)
    let value = at ? (known.get(at) as Value) : atTheTop
    for (const next of unknown.reverse()) {
      value = step(next, value)
      known.set(next, value)
    }
    return value
  }
}
