import type { PageAnswer } from '../../../protocol/page-api.ts'
import type { InputContext } from '../input/context.ts'
import type { ReadContext } from '../read/context.ts'

/** The part of the session that the developer tools use. */
export type DeveloperContext = InputContext &
  ReadContext & {
    /** The elements whose rules the debugger is about to look up. */
    styled: { key: string; elements: Element[] } | undefined
    pageToolCall: { outcome: Promise<PageAnswer<'pageToolOutcome'>>; cancel: AbortController } | undefined
  }
