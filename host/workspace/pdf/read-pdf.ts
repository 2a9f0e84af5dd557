import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PdfText } from '../../../protocol/run-files.ts'
import type { PdfNews } from './extraction.ts'

const WATCH_MS = 20
const USE_SCREENSHOT = 'A screenshot shows what is on screen.'

const CAUSES = {
  encrypted: 'it is encrypted, and needs a password',
  broken: 'it is damaged, or is not a PDF',
  time: `reading it takes more than ${LIMITS.pdfMs / 1000} s`,
  memory: `reading it takes more than ${LIMITS.pdfMemoryBytes / 2 ** 20} MB of memory`,
  length: `it has more than ${LIMITS.pdfChars.toLocaleString('en')} characters`,
}

type Reading = { pages: string[]; pageCount: number; lacksFont: boolean; cause?: keyof typeof CAUSES }

function runReader(bytes: Uint8Array, signal: AbortSignal): Promise<Reading> {
  const reading: Reading = { pages: [], pageCount: 0, lacksFont: false }
  const [startedAt, memoryBefore] = [Date.now(), process.memoryUsage.rss()]
  // Whatever it prints must stay off standard output, which belongs to native messaging.
  const worker = new Worker(join(import.meta.dirname, 'pdf-reader.js'), {
    workerData: bytes,
    stdout: true,
    stderr: true,
  })
  // A thread's own limits count its heap alone, and not what a compressed stream unfolds into.
  const watch = setInterval(() => {
    if (Date.now() - startedAt > LIMITS.pdfMs) reading.cause ??= 'time'
    if (process.memoryUsage.rss() - memoryBefore > LIMITS.pdfMemoryBytes) reading.cause ??= 'memory'
    if (reading.cause || signal.aborted) void worker.terminate()
  }, WATCH_MS)
  worker.on('message', (news: PdfNews) => {
    if ('failure' in news) reading.cause ??= news.failure
    else if ('pageCount' in news) reading.pageCount = news.pageCount
    else {
      reading.pages.push(news.text)
      reading.lacksFont ||= news.lacksFont
    }
  })
  worker.on('error', () => {
    reading.cause ??= 'broken'
  })
  return new Promise((resolve) => worker.once('exit', () => resolve(reading))).then(() => {
    clearInterval(watch)
    return reading
  })
}

/** Each page's text, within the limits of time and memory. */
export async function readPdf(bytes: Uint8Array, signal: AbortSignal): Promise<PdfText> {
  const { pages, pageCount, lacksFont, cause = 'length' } = await runReader(bytes, signal)
  signal.throwIfAborted()
  if (pages.length === 0) {
    const code = cause === 'time' || cause === 'memory' ? 'TOO_LARGE' : 'FRAME_UNAVAILABLE'
    throw new ToolError(
      code,
      `This PDF cannot be read: ${CAUSES[pageCount || cause !== 'length' ? cause : 'broken']}. Leave it to the user.`,
    )
  }
  const blank = pages.filter((text) => !text).length
  const omissions = [
    pages.length < pageCount && `Only ${pages.length} of its ${pageCount} pages were read, because ${CAUSES[cause]}.`,
    lacksFont && `Text in a font that cannot be decoded is missing. ${USE_SCREENSHOT}`,
    blank > 0 &&
      !lacksFont &&
      `${blank} of its ${pageCount} pages have no text, so they are scanned or blank. ${USE_SCREENSHOT}`,
  ]
  return { pages, partial: omissions.filter(Boolean).join(' ') || undefined }
}
