import { z } from 'zod'
import { savedFileSchema } from './tools/fields.ts'

const incomingFileSchema = z.object({
  /** What the server or the page calls it. It is not cleaned yet. */
  name: z.string(),
  /** The name is only the end of an address, such as export.php. */
  isNameGuessed: z.boolean(),
  mimeType: z.string(),
  size: z.number().optional(),
})
export type IncomingFile = z.infer<typeof incomingFileSchema>

/** `index` is a column's place in the rows that were sent. */
const columnsSchema = z.array(z.object({ name: z.string(), index: z.number() }))
export type FileColumns = z.infer<typeof columnsSchema>

/** `partial` says what the pages leave out. */
const pdfTextSchema = z.object({ pages: z.array(z.string()), partial: z.string().optional() })
export type PdfText = z.infer<typeof pdfTextSchema>

const inRun = z.object({ runId: z.number() })

/** The host's work on files for a running call. Nothing reaches the project before `saveFile` or `saveRows`. */
export const RUN_FILE_METHODS = {
  /** Refuses a file that could not be saved, before its bytes are fetched. */
  expectFile: { params: inRun.extend({ file: incomingFileSchema }), result: z.null() },
  addBytes: { params: inRun.extend({ base64: z.string() }), result: z.null() },
  /** `isUnchecked`: nothing shows that all of the file has come. */
  saveFile: { params: inRun, result: savedFileSchema.extend({ isUnchecked: z.boolean().optional() }) },
  /** Takes the bytes for a PDF. */
  readPdf: { params: inRun, result: pdfTextSchema },
  addRows: { params: inRun.extend({ rows: z.array(z.array(z.string())) }), result: z.null() },
  /** With `goesOn`, the rows follow those that the last call saved to this file. `count` includes them. With `mayGoOn`, more may follow. */
  saveRows: {
    params: inRun.extend({ columns: columnsSchema, goesOn: z.boolean(), mayGoOn: z.boolean() }),
    result: z.object({ path: z.string(), count: z.number() }),
  },
}

type Methods = typeof RUN_FILE_METHODS
export type RunFileMethod = keyof Methods

/** These methods as one call has them. */
export type RunFiles = {
  [Name in RunFileMethod]: (
    params: Omit<z.infer<Methods[Name]['params']>, 'runId'>,
  ) => Promise<z.infer<Methods[Name]['result']>>
}

/** Makes each of the methods by `make`, for either end of the link. */
export function eachRunFileMethod<Made>(make: (name: RunFileMethod) => (params: never) => unknown): Made {
  const names = Object.keys(RUN_FILE_METHODS) as RunFileMethod[]
  // The names are computed, which the compiler cannot follow.
  return Object.fromEntries(names.map((name) => [name, make(name)])) as Made
}
