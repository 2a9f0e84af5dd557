import { setFlagsFromString } from 'node:v8'

/**
 * V8 gives a function its inline caches only after several calls, and a conversation may have no more calls than that.
 * This is for a server that has loaded its modules, whose start it would slow.
 */
export function warmUpFromFirstCall(): void {
  setFlagsFromString('--no-lazy-feedback-allocation')
}
