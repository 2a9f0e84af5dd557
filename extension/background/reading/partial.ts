import type { Operation } from '../base/operation.ts'
import type { PageDocument } from '../page/page-document.ts'

/** More than this would crowd out the view. */
const PARTIAL_CHARS = 600
const MORE = 'More is left out in the same way.'

/** Adds what a document says that it left out to the result's `partial`. */
export function reportOmissions(op: Operation, document: PageDocument, omissions: string[] = []): void {
  for (const omission of omissions) {
    const said = op.findings.partial ?? ''
    const sentence = document.isTop ? omission : `In frame ${document.frameId}: ${omission}`
    if (said.includes(sentence) || said.endsWith(MORE)) continue
    op.report({ partial: `${said} ${said.length + sentence.length > PARTIAL_CHARS ? MORE : sentence}`.trim() })
  }
}
