import { defuseWhole } from '../../../protocol/defuse.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, ViewRequest } from '../../../protocol/page-api.ts'
import type { PdfText } from '../../../protocol/run-files.ts'
import { escapePattern, estimateTokens } from '../../../protocol/text.ts'
import type { Operation } from '../base/operation.ts'
import type { PageDocument } from '../page/page-document.ts'
import { heldPieces, sendToHost } from '../page/page-files.ts'

const LINE_CHARS = 300
const PDF_TOO_LARGE = 'This PDF is larger than 100 MB, so its text is not read. A screenshot shows what is on screen.'

/** Chrome's viewer gives no text, so the document fetches its own file again, and the host parses that. */
async function load(op: Operation, document: PageDocument): Promise<PdfText> {
  const file = await document.call(op, 'holdFile', { url: document.address.url, mostBytes: LIMITS.pdfBytes })
  if (file && file.size > LIMITS.pdfBytes) throw new ToolError('TOO_LARGE', PDF_TOO_LARGE)
  if (!file || file.type.startsWith('text/html')) {
    const advice = 'Go back, use download on what led to it, and then open_file.'
    throw new ToolError('NAVIGATION_FAILED', `This PDF could not be fetched again from its address. ${advice}`)
  }
  await sendToHost(op, heldPieces(op, document))
  return op.do(() => op.host.files.readPdf({}))
}

async function maskedPages(op: Operation, document: PageDocument): Promise<PdfText> {
  document.pdf ??= await load(op, document)
  return { ...document.pdf, pages: document.pdf.pages.map((text) => op.redactor.redact(text)) }
}

/** The whole text, with a line before each page. */
export async function pdfText(op: Operation, document: PageDocument): Promise<{ text: string; omissions: string[] }> {
  const { pages, partial } = await maskedPages(op, document)
  const text = pages.map((page, index) => `--- Page ${index + 1} ---\n${page || '(no text)'}`).join('\n\n')
  return { text, omissions: partial ? [partial] : [] }
}

/** The lines in which the query begins, with those that it runs on into. */
function matchesIn(page: string, query: string): string[] {
  const words = query.match(/\S+/g)?.map(escapePattern)
  const lines = new Map<number, string>()
  for (const { index, 0: found } of page.matchAll(new RegExp(words?.join('[\\s|]+') ?? '$^', 'giu'))) {
    const lineStart = page.lastIndexOf('\n', index) + 1
    const start = Math.max(lineStart, index - LINE_CHARS / 2)
    const rest = /^.{0,150}/.exec(page.slice(index + found.length, index + found.length + LINE_CHARS))?.[0]
    if (!lines.has(start))
      lines.set(start, (page.slice(start, index) + found + rest).replaceAll('\n', ' ').toWellFormed())
  }
  return [...lines.values()]
}

async function searchPdf(
  op: Operation,
  document: PageDocument,
  { query = '', offset = 0, tokens }: ViewRequest,
): Promise<Partial<PageAnswer<'view'>>> {
  const { pages, partial } = await maskedPages(op, document)
  const found = pages.flatMap((page, index) =>
    matchesIn(page, query).map((line) => `Page ${index + 1}: ${defuseWhole(line)}`),
  )
  const shown: string[] = []
  let spent = 0
  for (const line of found.slice(offset)) {
    spent += estimateTokens(line)
    if (spent > tokens && shown.length > 0) break
    shown.push(line)
  }
  return {
    text: shown.join('\n') || '(nothing in this PDF matches)',
    tokens: Math.min(spent, tokens),
    isEmpty: shown.length === 0,
    nextOffset: offset + shown.length < found.length ? offset + shown.length : undefined,
    omissions: partial ? [partial] : [],
  }
}

/** A document's view. In a PDF, a query is answered from its text. */
export async function viewOf(op: Operation, document: PageDocument, request: ViewRequest): Promise<PageAnswer<'view'>> {
  const view = await document.call(op, 'view', request)
  if (view.tools && !request.query && !request.selector) {
    const which = document.isTop ? 'The page' : `Frame ${document.frameId}`
    op.note(`${which} offers WebMCP tools (${view.tools}): page_tool lists them.`)
  }
  return view.isPdf && request.query ? { ...view, ...(await searchPdf(op, document, request)) } : view
}
