import { statSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import pLimit from 'p-limit'
import { Emitter } from '../../protocol/emitter.ts'
import type { ResultError } from '../../protocol/envelope.ts'
import { describeError } from '../../protocol/errors.ts'
import { CLOSED_SETTINGS, type Settings } from '../../protocol/settings.ts'
import { readSettings } from './settings-file.ts'

/** Polled, because a watcher misses a folder that appears later, is replaced, or is reached through a link. */
const POLL_MS = 400

function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    return stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : 'absent'
  } catch {
    return 'unreadable'
  }
}

/** Follows the settings file. While it is broken, the last good settings stay in force and no call runs. */
export class LiveSettings {
  readonly file: string
  readonly problemChanged = new Emitter()
  readonly #onChange: (settings: Settings) => void
  readonly #timer: NodeJS.Timeout
  readonly #oneAtATime = pLimit(1)
  #stamp = ''
  #settings = CLOSED_SETTINGS
  #problem: unknown

  constructor(file: string, onChange: (settings: Settings) => void) {
    this.file = file
    this.#onChange = onChange
    this.#load()
    this.#timer = setInterval(() => this.refresh(), POLL_MS).unref()
  }

  get current(): Settings {
    return this.#settings
  }

  /** False if the file has been broken from the start, so that `current` is none of the user's choosing. */
  get isKnown(): boolean {
    return this.#settings !== CLOSED_SETTINGS
  }

  get problem(): ResultError | undefined {
    return this.#problem ? describeError(this.#problem) : undefined
  }

  /** Looks at the file now, so that a call made right after a change is under the new settings. */
  check(): void {
    this.refresh()
    if (this.#problem) throw this.#problem
  }

  /** Each change reads the file before it writes, so they take turns. */
  edit<Value>(change: (file: string) => Promise<Value>): Promise<Value> {
    return this.#oneAtATime(() => change(this.file).finally(() => this.refresh()))
  }

  close(): void {
    clearInterval(this.#timer)
  }

  refresh(): void {
    const [before, problem] = [this.#settings, this.problem]
    this.#load()
    if (!isDeepStrictEqual(before, this.#settings)) this.#onChange(this.#settings)
    if (problem?.message !== this.problem?.message) this.problemChanged.emit()
  }

  #load(): void {
    const stamp = stampOf(this.file)
    if (stamp === this.#stamp && !this.#problem) return
    this.#stamp = stamp
    try {
      this.#settings = readSettings(this.file)
      this.#problem = undefined
    } catch (error) {
      this.#problem = error
    }
  }
}
