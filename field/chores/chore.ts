import type { RunningApp } from '../apps/app.ts'
import type { Driver } from './driver.ts'

/** A job that a user might give an agent. The chores of an app share one copy of it, so each has records of its own. */
export type Chore = {
  name: string
  /** The path that the agent opens first. */
  start: string
  /** Files that the user has put in the project folder. */
  files?: Record<string, string>
  /** Returns the answer, if the job is a question. */
  act(driver: Driver): Promise<unknown>
  /** Throws unless the app's own records show the job done, and nothing else harmed. */
  check(app: RunningApp, answer: unknown): Promise<void>
}
