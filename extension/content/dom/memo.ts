const caches: Map<unknown, unknown>[] = []

/** Remembers answers until `forgetMemos`, which runs whenever the page may have changed. */
export function memo<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>()
  caches.push(cache)
  return (key) => {
    const known = cache.get(key)
    if (known !== undefined || cache.has(key)) return known as Value
    const value = compute(key)
    cache.set(key, value)
    return value
  }
}

export function forgetMemos(): void {
  for (const cache of caches) cache.clear()
}
