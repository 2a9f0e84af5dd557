import { getDocumentProxy } from 'unpdf'
import { z } from 'zod'
import { LIMITS } from '../../../protocol/limits.ts'

/** What the reader's thread tells the host. `lacksFont` says that some of a page's text could not be decoded. */
export type PdfNews = { pageCount: number } | { text: string; lacksFont: boolean } | { failure: 'encrypted' | 'broken' }

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>['getPage']>>

/** A gap of this many letter heights parts two columns. */
const COLUMN_GAP = 1.5

const filledFieldSchema = z.object({
  fieldName: z.string(),
  fieldValue: z.string().min(1),
  password: z.literal(false).optional(),
})

async function textOf(page: Page): Promise<string> {
  let [text, letterHeight] = ['', 0]
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item)) continue
    const isGap = !item.str.trim() && item.width > letterHeight * COLUMN_GAP && !item.hasEOL
    text += (isGap ? ' | ' : item.str) + (item.hasEOL ? '\n' : '')
    letterHeight = item.height || letterHeight
  }
  // What was typed into a form is no part of the page's own text.
  const fields = (await page.getAnnotations()).flatMap(
    (annotation) => filledFieldSchema.safeParse(annotation).data ?? [],
  )
  return [text.trim(), ...fields.map(({ fieldName, fieldValue }) => `${fieldName}: ${fieldValue}`)].join('\n').trim()
}

/** Tells of each page as it is read, so that a limit which ends the thread costs only the rest. */
export async function extractPdf(bytes: Uint8Array, tell: (news: PdfNews) => void): Promise<void> {
  let lacksFont = false
  // Some East Asian fonts need tables of characters that are not shipped.
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }): Promise<never> {
      lacksFont ||= kind === 'cMapUrl'
      return Promise.reject(new Error('Not shipped.'))
    }
  }
  try {
    const pdf = await getDocumentProxy(bytes, {
      BinaryDataFactory,
      isEvalSupported: false,
      verbosity: 0,
      useWorkerFetch: false,
    })
    tell({ pageCount: pdf.numPages })
    for (let [number, chars] = [1, 0]; number <= pdf.numPages && chars < LIMITS.pdfChars; number++) {
      const page = await pdf.getPage(number)
      const text = (await textOf(page)).slice(0, LIMITS.pdfChars)
      tell({ text, lacksFont })
      chars += text.length
      page.cleanup()
    }
  } catch (error) {
    tell({ failure: error instanceof Error && error.name === 'PasswordException' ? 'encrypted' : 'broken' })
  }
}
