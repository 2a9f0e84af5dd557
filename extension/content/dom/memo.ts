// These caches hold only what can be worked out from the DOM again, and are emptied around every call. That is why
// they may live outside the session.

const caches: Map<unknown, unknown>[] = []

/** Like `memo`, for a function that also takes the session or a part of it. There is only one session at a time. */
export function memoWith<Context, Key, Value>(
  compute: (context: Context, key: Key) => Value,
): (context: Context, key: Key) => Value {
  const cache = new Map<Key, Value>()
  caches.push(cache)
  return (context, key) => {
    const known = cache.get(key)
    if (known !== undefined || cache.has(key)) return known as Value
    const value = compute(context, key)
    cache.set(key, value)
    return value
  }
}

/** Remembers answers until `forgetMemos`, which runs whenever the page may have changed. */
export function memo<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const remembered = memoWith((_: null, key: Key) => compute(key))
  return (key) => remembered(null, key)
}

export function forgetMemos(): void {
  // Clearing allocates, even for an empty map, and most are empty.
  for (const cache of caches) if (cache.size > 0) cache.clear()
}
