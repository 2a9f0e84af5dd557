import type { StepReport } from '../../../protocol/client-link.ts'

/** One flow's run as a test. */
export type Trial = {
  file: string
  name: string
  ms: number
  /** Every step, also those that were not reached. */
  steps: ({ words: string } & Partial<StepReport>)[]
  failure?: {
    code: string
    message: string
    /** Absent if no step was run. */
    step?: number
    /** The console's problems and the failed requests. */
    diagnostics: string[]
    view?: string
  }
}

/** For XML and HTML alike. XML has no way to write most control characters. */
export function escapeMarkup(text: string): string {
  return text
    .toWellFormed()
    .replace(/(?![\t\n])\p{Cc}|[\ufffe\uffff]/gu, '')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

export function seconds(ms: number): string {
  return (ms / 1000).toFixed(2)
}
