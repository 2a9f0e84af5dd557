import type { Envelope, ErrorCode, ResultError } from './envelope.ts'
import { quote } from './text.ts'

type ErrorDetails = Omit<ResultError, 'code' | 'message'>

/** An expected failure. Its message gives the cause and the next step, with a page's words passed through `quote`. */
export class ToolError extends Error {
  readonly code: ErrorCode
  readonly details: ErrorDetails

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message)
    this.code = code
    this.details = details
  }
}

export function endedByUserError(): ToolError {
  const advice = 'Do not go on or work around it. Only they can let it start again, in the side panel.'
  return new ToolError('ENDED', `The user has ended this conversation, and its tabs are no longer yours. ${advice}`)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The one place where anything thrown becomes a result's `error`. */
export function describeError(error: unknown): ResultError {
  if (error instanceof ToolError) return { code: error.code, message: error.message, ...error.details }
  return {
    code: 'INTERNAL',
    message: `Something unexpected failed: ${quote(messageOf(error), 300)}. Look at the page before retrying.`,
  }
}

export function failure(error: unknown): Envelope {
  return { ok: false, error: describeError(error) }
}

export function stoppedError(): ToolError {
  return new ToolError('CANCELLED', 'The user pressed Stop. Do not go on or try again unless they ask.')
}
