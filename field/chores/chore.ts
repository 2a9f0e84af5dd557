import type { RunningApp } from '../apps/app.ts'
import type { Driver } from './driver.ts'

/** A job that a user might give an agent. The chores of an app share one copy of it, so each has records of its own. */
export type Chore<Input extends string = string> = {
  name: string
  /** The path that the agent opens first. */
  start: string
  /** Files that the user has put in the project folder. */
  files?: Record<string, string>
  /** The agent does the job with each first value. Its flow is replayed with the second. */
  inputs?: Record<Input, [string, string]>
  /** Returns the path of the file, if the job is to save one. */
  act?(driver: Driver, inputs: Record<Input, string>): Promise<unknown>
  /** Returns the answer, if the job is a question. A look is no step, so it is taken after a replay too. */
  read?(driver: Driver): Promise<unknown>
  /** Throws unless the app's own records show the job done, and nothing else harmed. */
  check(app: RunningApp, answer: unknown, inputs: Record<Input, string>): Promise<void>
}

/** Gives `act` and `check` the names of the chore's inputs. */
export function withInputs<Input extends string>(chore: Chore<Input>): Chore {
  return chore
}

export function valuesOf({ inputs = {} }: Chore, turn: 0 | 1): Record<string, string> {
  return Object.fromEntries(Object.entries(inputs).map(([name, values]) => [name, values[turn]]))
}
