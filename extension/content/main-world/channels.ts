import { type Cause, now } from './causes.ts'
import type { Hooks } from './hooks.ts'
import type { Job, Jobs } from './jobs.ts'

/** The latest message to a worker or socket, or through a port. */
type Question = { job: Job; id: string; isOpening?: boolean }

/** Enters what the page sends to workers, sockets and ports as jobs, until something comes back. */
export class Channels {
  readonly #hooks: Hooks
  readonly #jobs: Jobs
  readonly #questions = new WeakMap<object, Question>()
  /** The other port of the same `MessageChannel`. */
  readonly #partners = new WeakMap<object, MessagePort>()
  /** For each place where a message may arrive, the channel that it answers. */
  readonly #answers = new WeakMap<object, object>()
  readonly #sharedPorts = new WeakSet<object>()
  readonly #arrivals = new WeakMap<Event, Cause | undefined>()

  constructor(hooks: Hooks, jobs: Jobs) {
    this.#hooks = hooks
    this.#jobs = jobs
  }

  watch(): void {
    const hooks = this.#hooks
    hooks.afterNew('MessageChannel', ({ port1, port2 }: MessageChannel) => {
      this.#partners.set(port1, port2)
      this.#partners.set(port2, port1)
    })
    hooks.afterNew('WebSocket', (socket: WebSocket) => this.#open(socket, 'socket'))
    hooks.afterNew('EventSource', (stream: EventSource) => this.#open(stream, 'stream'))
    hooks.afterNew('Worker', (worker: Worker) => this.#open(worker, 'shared'))
    hooks.afterNew('SharedWorker', ({ port }: SharedWorker) => this.#sharedPorts.add(port))
    hooks.before(BroadcastChannel.prototype, 'postMessage', (_args, channel) => this.#ask(channel, 'shared'))
    hooks.before(window.ServiceWorker?.prototype, 'postMessage', (args) =>
      this.#ask(navigator.serviceWorker, 'shared', args[1]),
    )
    hooks.before(window.WebSocket?.prototype, 'send', (_args, socket) => this.#ask(socket, 'socket'))
    hooks.before(window.Worker?.prototype, 'postMessage', (args, worker) => this.#ask(worker, 'worker', args[1]))
    hooks.before(MessagePort.prototype, 'postMessage', (args, port) => {
      if (this.#sharedPorts.has(port as object)) return this.#ask(port, 'shared', args[1])
      // Frameworks post an empty message to themselves to get a task. Of a channel older than us, nothing else shows it.
      const isEmpty = typeof args[0] !== 'string' && (typeof args[0] !== 'object' || args[0] === null)
      if (!isEmpty || this.#partners.has(port as object)) this.#ask(port, isEmpty ? 'task' : 'worker', args[1])
      return undefined
    })
  }

  /** A new channel may speak first. If it does not, that says nothing of how it will answer. */
  #open(channel: EventTarget, kind: Job['kind']): void {
    this.#ask(channel, kind)
    const question = this.#questions.get(channel)
    if (question) question.isOpening = true
  }

  #ask(channel: unknown, kind: Job['kind'], transfer?: unknown): undefined {
    if (!(channel instanceof EventTarget)) return
    const jobs = this.#jobs
    const cause = jobs.causes.of(kind)
    const last = this.#questions.get(channel)
    const open = last?.job.owesSince === undefined || last.isOpening ? undefined : last.job
    // A heartbeat does not take the place of a question that has a later cause.
    if (!open || open.cause.at <= cause.at) {
      const job = { kind, cause, setAt: now(), owesSince: open?.owesSince ?? now() }
      this.#questions.set(channel, { job, id: jobs.add(job, last?.id) })
    }
    this.#expect(channel, channel)
    const partner = this.#partners.get(channel)
    if (partner) this.#expect(partner, channel)
    // A port that goes with the message is where the answer is wanted.
    const sent = (transfer as StructuredSerializeOptions | undefined)?.transfer ?? (transfer as object[] | undefined)
    for (let index = 0; index < (sent?.length ?? 0); index++) {
      const replyPort = this.#partners.get(sent?.[index] as object)
      if (replyPort) this.#expect(replyPort, channel)
    }
  }

  #expect(target: EventTarget, channel: object): void {
    const isNew = !this.#answers.has(target)
    if (isNew || target !== channel) this.#answers.set(target, channel)
    if (!isNew) return
    const onArrival = (event: Event): Cause | undefined => this.#onArrival(target, event)
    this.#jobs.causes.carry(target, onArrival)
    this.#hooks.listenWeakly(target, 'message', onArrival)
    this.#hooks.listenWeakly(target, 'error', onArrival)
    this.#hooks.listenWeakly(target, 'close', onArrival)
  }

  /** Runs before the page's listener sends its next message, or else after that listener. Gives the event's cause. */
  #onArrival(target: EventTarget, event: Event): Cause | undefined {
    if (event.type === 'open') return undefined
    if (this.#arrivals.has(event)) return this.#arrivals.get(event)
    const channel = this.#answers.get(target) ?? target
    const question = this.#questions.get(channel)
    const isOpen = question?.job.owesSince !== undefined
    this.#arrivals.set(event, isOpen ? question.job.cause : undefined)
    if (!isOpen) return undefined
    question.job.owesSince = undefined
    // A message that reaches the other port has stayed within the page, and that is the end of it.
    if (this.#partners.get(channel) === target || event.type !== 'message') this.#jobs.take(question.id)
    return question.job.cause
  }
}
