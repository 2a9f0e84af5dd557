import type { READ_METHODS } from '../../../protocol/page-methods/read.ts'
import type { Handlers } from '../link/handlers.ts'
import { changes } from './changes.ts'
import type { ReadContext } from './context.ts'
import { markdown } from './markdown.ts'
import { isShown, observe } from './observe.ts'
import { view, viewport } from './view.ts'

export const READ_HANDLERS: Handlers<ReadContext, typeof READ_METHODS> = {
  about: ({ redactor }) => ({
    url: redactor.redact(location.href),
    viewport: viewport(),
    pixelRatio: devicePixelRatio,
  }),
  view: (page, params, call) => page.secrets.readMasked(() => view(page, params, call)),
  changes,
  observe: (page, params) => page.secrets.readMasked(() => observe(page, params)),
  markdown: (page, params, call) => page.secrets.readMasked(() => markdown(page, params, call)),
  isShown,
  classifySecret: ({ secrets }, { text }) => secrets.classify(text),
}
