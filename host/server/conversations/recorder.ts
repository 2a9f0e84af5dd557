import type { ConversationInfo } from '../../../protocol/browser-link.ts'
import type { JournalRecord } from '../../../protocol/journal.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import type { ErrorCode, Reply } from '../../../protocol/result.ts'
import type { StepEvent } from '../../../protocol/timeline.ts'
import { endedSentence } from '../../../protocol/tools/endings.ts'
import { type Call, declarationOf, isToolName } from '../../../protocol/tools/index.ts'
import { describeCall, describeOutcome, storedArguments, summarize } from '../../../protocol/tools/summary.ts'
import { movesIn } from '../../flows/moves.ts'
import { outcomeOf } from '../../flows/outcome.ts'
import type { Source } from '../../flows/save.ts'
import type { Journal } from '../../journal/journal.ts'
import { lostInFlight } from '../../shared/outcomes.ts'

type Identity = Pick<JournalRecord, 'version' | 'conversation' | 'id' | 'at' | 'tool'>

const EVENTS_A_STEP = 5

/** Puts one conversation's calls in the journal. The worker has masked their results, and this masks their arguments. */
export class Recorder {
  readonly #journal: Journal
  readonly #info: ConversationInfo
  readonly #redactor: Redactor
  /** The journal masks all that is typed, and cuts long values. A flow needs them whole, so memory keeps the latest. */
  readonly #given = new Map<number, Call>()
  readonly #givenChars = new Map<number, number>()
  #keptChars = 0
  #lastId = 0
  /** The call that is running, or else the last that ran. */
  #latest: JournalRecord | undefined

  constructor(journal: Journal, info: ConversationInfo, redactor: Redactor) {
    this.#journal = journal
    this.#info = info
    this.#redactor = redactor
  }

  /** For a call that is about to run. `end` completes its record. */
  begin(call: Call): { stepId: number; end(reply: Reply): void } {
    const identity = this.#identify(call.tool)
    const running = { ...identity, text: summarize(call, undefined, this.#redactor) }
    this.#latest = running
    this.#remember(identity.id, call)
    this.#journal.begin(running, this.#ended(identity, call, { result: lostInFlight(call, {}) }))
    const end = (reply: Reply): void => {
      const { events, answers } = this.#latest ?? {}
      const durationMs = Date.now() - identity.at
      this.#replace({ ...this.#ended(identity, call, reply), durationMs, events, answers })
    }
    return { stepId: identity.id, end }
  }

  /** For a call that never ran, or that had no step of its own in the browser. */
  addEnded(call: Call, reply: Reply): void {
    this.#journal.put(this.#ended(this.#identify(call.tool), call, reply))
  }

  /** For what the user did while they were being recorded. */
  addByHand(call: Call, reply: Reply): void {
    const record = this.#ended(this.#identify(call.tool), call, reply)
    this.#remember(record.id, call)
    this.#journal.put({ ...record, text: `${record.text} (by hand)` })
  }

  /** What a flow is made from. */
  async source(): Promise<Source> {
    return { moves: movesIn(await this.#journal.read(this.#info.id), this.#given), redactor: this.#redactor }
  }

  /** For a call whose arguments are not known. Its error's message is left out too, since that may quote them. */
  addUnparsed(tool: string, code: ErrorCode): void {
    const failure = { ok: false, error: { code, message: '' } }
    const declaration = isToolName(tool) ? declarationOf(tool) : undefined
    const text = declaration ? endedSentence(declaration.verbs, '', failure) : 'Called a tool that does not exist'
    const dispatched = declaration?.effect === 'reads' ? undefined : false
    this.#journal.put({ ...this.#identify(declaration ? tool : 'unknown'), text, ok: false, code, dispatched })
  }

  addEvent(event: StepEvent): void {
    const { events = [] } = this.#latest ?? {}
    const isKnown = events.some(({ text, url }) => text === event.text && url === event.url)
    if (this.#latest && !isKnown && events.length < EVENTS_A_STEP)
      this.#replace({ ...this.#latest, events: [...events, event] })
  }

  /** The question may be that of an earlier call, even one that an earlier host ran. */
  async addAnswer(stepId: number, label: string): Promise<void> {
    const [record] = this.#latest?.id === stepId ? [this.#latest] : await this.#journal.read(this.#info.id, stepId)
    if (record) this.#replace({ ...record, answers: [...(record.answers ?? []), label] })
  }

  /** Writes the latest record again, under the conversation's new label. */
  relabel(): void {
    if (this.#latest) this.#replace(this.#latest)
  }

  /** After the user has deleted the record, nothing of it may be written again. */
  forget(): void {
    this.#given.clear()
    if (this.#latest?.ok !== undefined) this.#latest = undefined
  }

  #remember(id: number, call: Call): void {
    if (declarationOf(call.tool).effect === 'reads' && !declarationOf(call.tool).inFlow) return
    const { length } = JSON.stringify(call.args)
    this.#given.set(id, call)
    this.#givenChars.set(id, length)
    this.#keptChars += length
    for (const [oldest, chars] of this.#givenChars) {
      if (this.#keptChars <= 2 * LIMITS.flowBytes && this.#given.size <= 2 * LIMITS.flowSteps) break
      this.#keptChars -= chars
      for (const kept of [this.#given, this.#givenChars]) kept.delete(oldest)
    }
  }

  #replace(changed: JournalRecord): void {
    const record = { ...changed, conversation: this.#conversation() }
    if (this.#latest?.id === record.id) this.#latest = record
    this.#journal.put(record)
  }

  #conversation(): JournalRecord['conversation'] {
    const { id, name, label, project, fromPanel } = this.#info
    return { id, name, label, project, fromPanel }
  }

  /** The clock gives the ID, so that a new host need not read where the last one stopped. */
  #identify(tool: string): Identity {
    const at = Date.now()
    this.#lastId = Math.max(at, this.#lastId + 1)
    return { version: 1, conversation: this.#conversation(), id: this.#lastId, at, tool }
  }

  #ended(identity: Identity, call: Call, { result, trace, imageData }: Reply): JournalRecord {
    const redactor = this.#redactor
    const { ok, error, dispatched, completed, requested } = result
    return {
      ...identity,
      args: storedArguments(call, result, redactor),
      text: summarize(call, result, redactor, trace),
      ok,
      code: error?.code,
      dispatched,
      completed,
      requested,
      ...trace,
      details: {
        call: describeCall(call, result, redactor, trace?.page),
        outcome: redactor.redactMixed(describeOutcome(call, result)),
      },
      hasPicture: imageData === undefined ? undefined : true,
      outcome:
        declarationOf(call.tool).effect === 'reads'
          ? undefined
          : outcomeOf(
              result,
              [trace, ...(trace?.steps ?? [])].some((one) => one?.writes),
            ),
      savedPath: this.#info.remote ? undefined : declarationOf(call.tool).savedPath?.(result),
    }
  }
}
