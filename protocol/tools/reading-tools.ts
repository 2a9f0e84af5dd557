import { z } from 'zod'
import { envelopeShape, observedSchema, pageSchema } from '../envelope.ts'
import { LIMITS } from '../limits.ts'
import { ownText } from '../text-kinds.ts'
import { argument } from './argument.ts'
import { declare } from './declaration.ts'
import {
  inFrame,
  inTab,
  offset,
  optionalLocator,
  optionalSelector,
  part,
  query,
  renderSavedFile,
  resultText,
  savedFileSchema,
  selector,
} from './fields.ts'
import { logs } from './logs.ts'
import { line, own, type Rendering } from './rendering.ts'

const imageSchema = z.object({
  token: ownText().optional(),
  width: z.number(),
  height: z.number(),
  mimeType: ownText(),
  possiblyBlank: z.boolean(),
  path: ownText().optional(),
})

const imageTypeSchema = z.enum(['image/png', 'image/jpeg', 'image/webp'])
export type ImageType = z.infer<typeof imageTypeSchema>

function renderImage({ width, height, token, path, possiblyBlank }: z.infer<typeof imageSchema>): Rendering {
  return {
    facts: [
      line`image ${width}x${height}`,
      token ? line`token ${own(token)}` : undefined,
      path ? line`saved to ${own(path)}` : undefined,
    ],
    remarks: [
      possiblyBlank && line`The image is one flat colour and possibly blank. Say so, and describe nothing in it.`,
    ],
  }
}

/** Whether a screenshot with this `saveAs` prints the page. */
export function isPrinting(saveAs: string = ''): boolean {
  return /\.pdf$/i.test(saveAs)
}

export const READING_TOOLS = {
  inspect: declare({
    description:
      'Show text and controls with refs. query searches the whole page; offset continues; selectors adds CSS.',
    effect: 'reads',
    risk: 'readOnly',
    example: 't1abc --query invoice',
    shape: {
      ...inTab,
      selector: part,
      query,
      offset,
      limit: argument(z.int().min(1).max(10_000).optional(), 'at most this many controls'),
      selectors: argument(z.boolean().optional(), 'add a unique CSS selector to each control'),
      ...inFrame,
    },
    output: { page: pageSchema, diagnostics: envelopeShape.diagnostics },
    narrowing: (args) => [
      args.selector,
      args.query,
      args.offset,
      args.limit,
      args.frameId === 'main' ? undefined : args.frameId,
    ],
    icon: 'eye',
    verbs: ['look at', 'Looking at', 'Looked at'],
  }),
  observe: declare({
    description: 'Read one element. styles (CSS properties) adds its box, winning rules and what hides it.',
    effect: 'reads',
    risk: 'readOnly',
    example: "t1abc '#total' --styles color",
    shape: {
      ...inTab,
      selector,
      styles: argument(
        z.array(z.string().max(LIMITS.urlChars)).max(LIMITS.styleProperties).optional(),
        'CSS properties to explain, each with the rule that won',
      ),
      ...inFrame,
    },
    isStep: true,
    output: { observed: observedSchema },
    icon: 'eye',
    verbs: ['look at', 'Looking at', 'Looked at'],
  }),
  read: declare({
    description: 'Read a page, PDF or editor as Markdown.',
    effect: 'reads',
    risk: 'readOnly',
    example: 't1abc --selector article',
    shape: {
      ...inTab,
      selector: part,
      offset,
      maxChars: argument(
        z.int().min(1).max(LIMITS.mostReadChars).optional(),
        'at most this many characters (default: 20,000)',
      ),
      ...inFrame,
    },
    output: { text: resultText, nextOffset: z.number().optional() },
    render: {
      text: (text) => ({ facts: [text === '' && line`no text`], content: [text], showsDocument: true }),
      nextOffset: (next) => ({ remarks: [line`More: offset ${next}`] }),
    },
    bulky: ['text'],
    icon: 'eye',
    verbs: ['read', 'Reading', 'Read'],
  }),
  wait_for: declare({
    description: 'Wait for a selector, text or part of the URL.',
    effect: 'reads',
    risk: 'readOnly',
    example: "t1abc --text 'Order placed'",
    shape: {
      ...inTab,
      selector: optionalSelector,
      text: argument(optionalLocator, 'a part of the visible text, in the same letter case'),
      url: argument(optionalLocator, "a part of the tab's address", { isAddress: true }),
      state: argument(
        z.enum(['visible', 'hidden']).optional(),
        'whether to wait for it to come or to go (default: visible); with url alone, hidden waits for the tab to leave it',
      ),
      timeoutMs: argument(
        z.int().min(0).max(LIMITS.longestWaitForMs).optional(),
        'milliseconds to wait (default: 10,000)',
      ),
      ...inFrame,
    },
    check: (args) => (args.selector || args.text || args.url ? undefined : 'needs selector, text or url'),
    isStep: true,
    extraMs: ({ timeoutMs = 0 }) => Math.max(0, timeoutMs - LIMITS.waitForMs),
    stepMs: ({ timeoutMs = LIMITS.waitForMs }) => Math.min(timeoutMs, LIMITS.waitForMs),
    icon: 'clock',
    verbs: ['wait for', 'Waiting for', 'Waited for'],
    summary: ({ text, url }) => text ?? url,
  }),
  logs,
  screenshot: declare({
    description: "Capture the viewport (gives point's token), an element or the page. A .pdf saveAs prints it.",
    effect: 'reads',
    // saveAs replaces a file.
    risk: 'destructive',
    example: 't1abc --save-as shots/home.png',
    shape: {
      ...inTab,
      selector: part,
      fullPage: argument(z.boolean().optional(), 'the whole page, not the viewport'),
      saveAs: argument(optionalLocator, 'an image file to write, from the project root; a .pdf gets the printed page', {
        isSavePath: true,
      }),
      ...inFrame,
    },
    check: ({ selector, fullPage, frameId = 'main', saveAs }) => {
      if (isPrinting(saveAs) && (selector || frameId !== 'main')) return 'prints only a whole page to a PDF'
      return selector && fullPage ? 'takes selector or fullPage, not both' : undefined
    },
    prepared: { imageType: imageTypeSchema.default('image/png') },
    // A printed page has `file` in place of `image`.
    output: { image: imageSchema, file: savedFileSchema.optional() },
    render: { image: renderImage, file: renderSavedFile },
    inFlow: ({ saveAs }) => saveAs !== undefined,
    icon: 'camera',
    verbs: ['take', 'Taking', 'Took'],
    summary: ({ saveAs }) => (isPrinting(saveAs) ? 'a PDF of the page' : 'a screenshot'),
    savedPath: ({ image, file }) => (file ?? image)?.path,
  }),
}
