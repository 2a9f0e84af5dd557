import { z } from 'zod'
import { signInFieldSchema } from '../stored-secrets.ts'
import { method, none } from './method.ts'

const readback = z.object({ actual: z.array(z.string()), removed: z.boolean() })

/** `text` is not masked. With `isPartial`, only copying gives all of it. */
const editedSchema = z.object({ text: z.string(), isPartial: z.boolean() })

export const FORM_METHODS = {
  /** `before` and `expected` are not masked, and neither is the answer of `readValue`: the worker compares them. */
  planFill: method<{ value: string }>()(
    z.object({
      kind: z.enum(['field', 'editor', 'toggle', 'done']),
      before: z.string(),
      expected: z.string(),
      secret: z.boolean(),
    }),
  ),
  /** Holds the field that a stored secret is to go into, and refuses any other. `isBox`: it takes one character. */
  planSecret: method<null>()(signInFieldSchema.extend({ isBox: z.boolean() })),
  fillField: method<{ value: string }>()(none),
  pasteIntoEditor: method<{ value: string }>()(none),
  /** With `isPartial`, the value is only what an editor has drawn. */
  readValue: method<null>()(readback.extend({ isPartial: z.boolean() })),
  /** What the held editor gives for its selection when it is asked to copy. */
  copyFromEditor: method<null>()(z.string()),
  /** Holds the field, editor or text that `edit_text` works in. */
  planEdit: method<{ isReplacing: boolean }>()(editedSchema.extend({ isField: z.boolean(), isRich: z.boolean() })),
  /** Selects from `start` to `end` of that text, which must still be `text`. False if the editor offers no way. */
  selectText: method<{ start: number; end: number; text: string }>()(z.boolean()),
  /** Which end of a link the selection reaches, if it lies within one. */
  linkEdge: method<null>()(z.enum(['start', 'end']).nullable()),
  /** Refuses if an editor has moved the selection from where `selectText` put it. */
  replaceSelection: method<{ start: number; end: number; value: string }>()(none),
  /** The text as it is now. Null if the page has removed the element. */
  editedText: method<null>()(editedSchema.nullable()),
  planChoice: method<null>()(z.object({ native: z.boolean(), multiple: z.boolean() })),
  chooseNative: method<{ values: string[] }>()(none),
  /** The options of a native select that these values mean. It changes nothing. */
  matchNative: method<{ values: string[] }>()(z.object({ values: z.array(z.string()), labels: z.array(z.string()) })),
  /** Looks through the open list. A match is held as `other`. */
  findOption: method<{ value: string }>()(
    z.object({
      open: z.boolean(),
      multiple: z.boolean(),
      searchable: z.boolean(),
      /** The picker displays this value as chosen. Some then leave it out of the list. */
      isShown: z.boolean(),
      options: z.array(z.string()),
      match: z.object({ label: z.string(), selected: z.boolean(), isTicked: z.boolean() }).optional(),
    }),
  ),
  /** Whether our click took away a choice that the picker showed only beside itself. */
  wasUnchosen: method<{ label: string }>()(z.boolean()),
  /** A choice that is neither wanted nor tried before. The control that removes it, if any, is held as `other`. */
  findLeftover: method<{ labels: string[]; tried: string[] }>()(
    z.object({ label: z.string().optional(), hasRemover: z.boolean().optional() }),
  ),
  /** Without `text` it puts back what the search field held. */
  searchOptions: method<{ text?: string }>()(none),
  scrollOptions: method<{ fromTop: boolean }>()(z.boolean()),
  /** `showsNoChoices`: none of the labels is shown, but the list does not say that they are not chosen either. */
  readChoice: method<{ labels: string[]; multiple: boolean }>()(
    readback.extend({ showsNoChoices: z.boolean().optional() }),
  ),
  addFilePiece: method<{ file: number; base64: string }>()(none),
  planUpload: method<null>()(z.enum(['input', 'chooser', 'drop'])),
  giveFiles: method<{ to: 'input' | 'drop'; files: { name: string; type: string; lastModified: number }[] }>()(none),
}
