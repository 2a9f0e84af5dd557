import type { Wake } from '../sightings.ts'

// This is all that the observer puts in the page's own world. It notes when each timer was set and when it ran, and
// changes neither. It runs before the extension's scripts, so they see the page's calls as the page made them.

const LOG = Symbol.for('field.timers')
const MOST_WAKES = 20_000

function sharedLog(): Wake[] {
  try {
    return Reflect.get(top ?? window, LOG) ?? []
  } catch {
    // The top document is of another origin.
    return []
  }
}

const log = sharedLog()
Object.defineProperty(window, LOG, { value: log })

for (const name of ['setTimeout', 'setInterval', 'requestIdleCallback'] as const) {
  const noting = new Proxy(window[name], {
    apply(set, self: unknown, [callback, delay, ...rest]: unknown[]): unknown {
      if (typeof callback !== 'function') return Reflect.apply(set, self, [callback, delay, ...rest])
      const begunAt = Date.now()
      function noted(this: unknown, ...args: unknown[]): void {
        const from = Date.now()
        try {
          Reflect.apply(callback as () => void, this, args)
        } finally {
          const label = `${name} of ${Number(delay) || 0} ms`
          if (log.length < MOST_WAKES) log.push({ kind: 'timer', label, begunAt, from, to: Date.now() })
        }
      }
      return Reflect.apply(set, self, [noted, delay, ...rest])
    },
  })
  Reflect.set(window, name, noting)
}

// On a busy machine a page may draw long after the code that it draws for began to run.
if (window === top)
  new PerformanceObserver((list) => {
    for (const { startTime, duration } of list.getEntries()) {
      const from = Math.floor(Date.now() - performance.now() + startTime)
      if (log.length < MOST_WAKES)
        log.push({ kind: 'task', label: 'a long task', begunAt: from, from, to: from + duration })
    }
  }).observe({ type: 'longtask' })
