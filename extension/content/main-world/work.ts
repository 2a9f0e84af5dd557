import { type Cause, now } from './causes.ts'
import { Channels } from './channels.ts'
import type { Hooks } from './hooks.ts'
import { HORIZON_MS, Jobs } from './jobs.ts'
import { Timers } from './timers.ts'

type Methods = Record<string, unknown>

const SMOOTH_START_MS = 100
const { apply, get } = Reflect
const { dispatchEvent: dispatch } = EventTarget.prototype
const Message = Event

/** Wraps these methods of one of the browser's classes, as far as it has them. */
function aroundEach(hooks: Hooks, owner: string, names: string[], hook: Parameters<Hooks['around']>[2]): void {
  const prototype: Methods | undefined = get(window, owner)?.prototype
  for (let index = 0; index < names.length; index++) hooks.around(prototype, names[index] ?? '', hook)
}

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
  aroundEach(hooks, 'Response', ['json', 'text', 'blob', 'arrayBuffer'], (call) => {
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
  aroundEach(hooks, 'IDBDatabase', ['transaction'], untilEvent('complete', 'abort'))
  aroundEach(hooks, 'IDBFactory', ['open', 'deleteDatabase'], untilEvent('success', 'error', 'blocked'))
  aroundEach(hooks, 'FileReader', ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'], untilEvent('loadend'))
  const untilResolved = (call: () => unknown): unknown => {
    const promise = call()
    const cause = causes.of('storage')
    const id = jobs.add({ kind: 'task', cause, setAt: now() })
    return causes.across(promise, cause, () => jobs.take(id))
  }
  aroundEach(hooks, 'CacheStorage', ['open', 'match'], untilResolved)
  aroundEach(hooks, 'Cache', ['match', 'put', 'keys'], untilResolved)
  aroundEach(hooks, 'Blob', ['text', 'arrayBuffer'], untilResolved)
  aroundEach(hooks, 'StorageManager', ['getDirectory'], untilResolved)
  aroundEach(hooks, 'FileSystemDirectoryHandle', ['getFileHandle', 'getDirectoryHandle'], untilResolved)
  aroundEach(hooks, 'FileSystemFileHandle', ['getFile', 'createWritable'], untilResolved)
  aroundEach(hooks, 'SubtleCrypto', ['digest', 'encrypt', 'decrypt', 'deriveKey', 'deriveBits'], untilResolved)
  aroundEach(hooks, 'SubtleCrypto', ['generateKey', 'importKey', 'sign', 'verify'], untilResolved)
  hooks.around(window, 'createImageBitmap', untilResolved)
}

function watchOtherTasks(hooks: Hooks, jobs: Jobs): void {
  const { causes } = jobs
  aroundEach(hooks, 'Scheduler', ['postTask'], (call, args) => {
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
  // A smooth scroll stands still for its first frames. A timer that does nothing bridges them.
  const beforeScroll = (call: () => unknown, args: unknown[]): unknown => {
    if ((args[0] as ScrollOptions | undefined)?.behavior === 'smooth') setTimeout(() => {}, SMOOTH_START_MS)
    return call()
  }
  aroundEach(hooks, 'Element', ['scrollTo', 'scrollBy', 'scrollIntoView'], beforeScroll)
  hooks.around(window, 'scrollTo', beforeScroll)
  hooks.around(window, 'scrollBy', beforeScroll)
  // The page is redrawn in a callback, which Chrome runs a frame or two later.
  aroundEach(hooks, 'Document', ['startViewTransition'], (call) => {
    const transition = call() as ViewTransition
    const id = jobs.add({ kind: 'task', cause: causes.of('view transition'), setAt: now() })
    const end = (): unknown => jobs.take(id)
    transition.ready.then(end, end)
    return transition
  })
}

/** Sends an event from each canvas that is drawn on, once a task. */
function watchCanvases(hooks: Hooks): void {
  let told: WeakSet<object> | undefined
  const forgetSoon = async (): Promise<void> => {
    await undefined
    told = undefined
  }
  const onDraw = (call: () => unknown, _args: unknown[], context: unknown): unknown => {
    const drawn = call()
    if (told?.has(context as object)) return drawn
    if (!told) void forgetSoon()
    told ??= new WeakSet()
    told.add(context as object)
    const { canvas } = context as CanvasRenderingContext2D
    if (canvas.isConnected) apply(dispatch, canvas, [new Message(hooks.nameOf('drawn'), { composed: true })])
    return drawn
  }
  const strokes = ['fill', 'stroke', 'fillRect', 'strokeRect', 'clearRect', 'fillText', 'strokeText']
  aroundEach(hooks, 'CanvasRenderingContext2D', strokes, onDraw)
  aroundEach(hooks, 'CanvasRenderingContext2D', ['drawImage', 'putImageData', 'reset'], onDraw)
  aroundEach(hooks, 'ImageBitmapRenderingContext', ['transferFromImageBitmap'], onDraw)
  aroundEach(hooks, 'GPUCanvasContext', ['getCurrentTexture'], onDraw)
  aroundEach(hooks, 'WebGLRenderingContext', ['clear', 'drawArrays', 'drawElements'], onDraw)
  aroundEach(hooks, 'WebGL2RenderingContext', ['clear', 'drawArrays', 'drawElements'], onDraw)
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
  watchCanvases(hooks)
  watchPresses(hooks)
  aroundEach(hooks, 'History', ['back', 'forward', 'go'], (call) => {
    jobs.noteDeferred()
    return call()
  })
}
