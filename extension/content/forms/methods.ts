import type { FORM_METHODS } from '../../../protocol/page-methods/forms.ts'
import type { Handlers } from '../link/handlers.ts'
import type { FormsContext } from './context.ts'
import { copyFromEditor, fillField, pasteIntoEditor, planFill, planSecret, readValue } from './fill.ts'
import { chooseNative, matchNative } from './native-select.ts'
import { editedText, linkEdge, planEdit, replaceSelection, selectText } from './phrase-edit.ts'
import {
  findLeftover,
  findOption,
  planChoice,
  readChoice,
  scrollOptions,
  searchOptions,
  wasUnchosen,
} from './picker/choices.ts'
import { addFilePiece, giveFiles, planUpload } from './upload.ts'

export const FORM_HANDLERS: Handlers<FormsContext, typeof FORM_METHODS> = {
  planFill,
  planSecret,
  fillField,
  pasteIntoEditor,
  readValue,
  copyFromEditor,
  planEdit,
  selectText,
  linkEdge,
  replaceSelection,
  editedText,
  planChoice,
  chooseNative,
  matchNative,
  findOption,
  wasUnchosen,
  findLeftover,
  searchOptions,
  scrollOptions,
  readChoice,
  addFilePiece,
  planUpload,
  giveFiles,
}
