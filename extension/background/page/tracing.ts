import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import type { Locator, PlacedLocator } from '../../../protocol/trace.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import type { PageDocument } from './page-document.ts'

// Describes elements for the journal, from which a flow can find them again.

export function placed(locator: Locator, { addresses }: PageDocument, redactor: Redactor): PlacedLocator {
  return { ...locator, documents: addresses.map((url) => redactor.clip(withoutCredentials(url), LIMITS.urlChars)) }
}

/** For an element that no action locates. Undefined unless the selector means exactly one. */
export async function describe(
  op: Operation,
  document: PageDocument,
  selector: string | undefined,
): Promise<PlacedLocator | undefined> {
  const described = selector ? document.call(op, 'describe', { selector }) : undefined
  const locator = await described?.catch(ignoring(op, 'STALE_FRAME', 'STALE_REF', 'INVALID_ARGUMENT'))
  return locator ? placed(locator, document, op.redactor) : undefined
}

/** The alert and status texts that have come during the operation, as far as its documents have told. */
export function messagesDuring(op: Operation, documents: PageDocument[]): string[] {
  return documents.flatMap(({ lastSaid, block }) => {
    const told = lastSaid?.opId === op.id && !block ? lastSaid.messages : undefined
    return told?.flatMap(({ text, at }) => (at >= op.startedAt ? text : [])) ?? []
  })
}
