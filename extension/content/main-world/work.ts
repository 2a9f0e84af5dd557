import { watchCanvases } from './canvases.ts'
import { type Cause, now } from './causes.ts'
import { Channels } from './channels.ts'
import type { Hooks } from './hooks.ts'
import { HORIZON_MS, Jobs } from './jobs.ts'
import { watchScrolls } from './scrolls.ts'
import { Timers } from './timers.ts'

function addressIn(resource: unknown): string {
  if (typeof resource === 'string') return resource
  return `${(resource as Request | undefined)?.url ?? (resource as URL | undefined)?.href ?? ''}`
}

/** The worker follows requests. It learns from here which of them to expect, and which not to wait for. */
function watchRequests(hooks: Hooks, { causes }: Jobs): void {
  const announce = (resource: unknown, isBeacon?: boolean): void => {
    const { known } = causes
    if (isBeacon) hooks.tell('beacon', addressIn(resource))
    else if (known?.isSlow) hooks.tell('timedRequest', `${known.at} ${addressIn(resource)}`)
    else hooks.tell('request', addressIn(resource))
  }
  const causeOfAnswer = (): Cause => ({ ...(causes.known ?? causes.fresh()), hasAsked: true })
  hooks.around(window, 'fetch', (call, args) => {
    announce(args[0], (args[1] as RequestInit | undefined)?.keepalive)
    return causes.across(call(), causeOfAnswer())
  })
  hooks.aroundEach('Response', ['json', 'text', 'blob', 'arrayBuffer'], (call) => {
    const { known } = causes
    return known ? causes.across(call(), known) : call()
  })
  hooks.before(XMLHttpRequest.prototype, 'open', (args, request) => {
    const cause = causeOfAnswer()
    if (request instanceof EventTarget) causes.carry(request, () => cause)
    announce(args[1])
    return undefined
  })
}

function watchStorage(hooks: Hooks, jobs: Jobs): void {
  const { causes } = jobs
  const untilEvent =
    (...types: string[]) =>
    (call: () => unknown, _args: unknown[], self: unknown): unknown => {
      const made = call()
      const target = (made ?? self) as EventTarget
      const cause = causes.of('storage')
      const id = jobs.add({ kind: 'task', cause, setAt: now() })
      causes.carry(target, () => cause)
      for (let index = 0; index < types.length; index++)
        hooks.listenWeakly(target, types[index] ?? '', () => jobs.take(id))
      return made
    }
  hooks.aroundEach('IDBDatabase', ['transaction'], untilEvent('complete', 'abort'))
  hooks.aroundEach('IDBFactory', ['open', 'deleteDatabase'], untilEvent('success', 'error', 'blocked'))
  hooks.aroundEach('FileReader', ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'], untilEvent('loadend'))
  const untilResolved = (call: () => unknown): unknown => {
    const promise = call()
    const cause = causes.of('storage')
    const id = jobs.add({ kind: 'task', cause, setAt: now() })
    return causes.across(promise, cause, () => jobs.take(id))
  }
  hooks.aroundEach('CacheStorage', ['open', 'match'], untilResolved)
  hooks.aroundEach('Cache', ['match', 'put', 'keys'], untilResolved)
  hooks.aroundEach('Blob', ['text', 'arrayBuffer'], untilResolved)
  hooks.aroundEach('StorageManager', ['getDirectory'], untilResolved)
  hooks.aroundEach('FileSystemDirectoryHandle', ['getFileHandle', 'getDirectoryHandle'], untilResolved)
  hooks.aroundEach('FileSystemFileHandle', ['getFile', 'createWritable'], untilResolved)
  hooks.aroundEach('SubtleCrypto', ['digest', 'encrypt', 'decrypt', 'deriveKey', 'deriveBits'], untilResolved)
  hooks.aroundEach('SubtleCrypto', ['generateKey', 'importKey', 'sign', 'verify'], untilResolved)
  hooks.around(window, 'createImageBitmap', untilResolved)
}

function watchOtherTasks(hooks: Hooks, jobs: Jobs): void {
  const { causes } = jobs
  hooks.aroundEach('Scheduler', ['postTask'], (call, args) => {
    const cause = causes.of('postTask')
    const delayMs = +((args[1] as SchedulerPostTaskOptions | undefined)?.delay ?? 0)
    const callback = args[0]
    if (typeof callback !== 'function' || delayMs > HORIZON_MS) return call()
    args[0] = (): unknown => {
      causes.enter(cause)
      return callback()
    }
    const id = jobs.add({ kind: 'timer', cause, setAt: now(), delayMs })
    return causes.across(call(), cause, () => jobs.take(id))
  })
  // The page is redrawn in a callback, which Chrome runs a frame or two later.
  hooks.aroundEach('Document', ['startViewTransition'], (call) => {
    const transition = call() as ViewTransition
    const id = jobs.add({ kind: 'task', cause: causes.of('view transition'), setAt: now() })
    const end = (): unknown => jobs.take(id)
    transition.ready.then(end, end)
    return transition
  })
}

/** Cancelling says that there has been a real press since the time that is asked about. */
function watchPresses(hooks: Hooks): void {
  let pressedAt = -1
  hooks.listen(window, 'pointerdown', ({ isTrusted }) => {
    if (isTrusted) pressedAt = now()
  })
  hooks.on('pressed', (event) => pressedAt >= +(event as CustomEvent).detail && event.preventDefault())
}

/** Follows what the page does that leaves no mark in the document: what it puts off, asks for and draws. */
export function watchWork(hooks: Hooks): void {
  const jobs = new Jobs(hooks)
  new Timers(hooks, jobs).watch()
  new Channels(hooks, jobs).watch()
  watchRequests(hooks, jobs)
  watchStorage(hooks, jobs)
  watchOtherTasks(hooks, jobs)
  watchScrolls(hooks, jobs)
  watchCanvases(hooks)
  watchPresses(hooks)
  hooks.aroundEach('History', ['back', 'forward', 'go'], (call) => {
    jobs.noteDeferred()
    return call()
  })
}
