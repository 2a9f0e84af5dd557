import type { Outline, READ_METHODS } from '../../../protocol/page-methods/read.ts'
import { offeredTools } from '../dom/model-context.ts'
import { screenBox } from '../dom/screen.ts'
import type { Handlers } from '../link/handlers.ts'
import { changes } from './changes.ts'
import type { ReadContext } from './context.ts'
import { markdown } from './markdown.ts'
import { isShown, observe } from './observe.ts'
import { view, viewport } from './view.ts'

/** The host names the stored secrets that fit these. */
function withSignInFields<Shown extends Outline>({ refs, secrets }: ReadContext, outline: Shown): Shown {
  const fields = outline.controls.flatMap(({ ref, value }) => {
    const element = value === '' ? refs.peek(ref) : undefined
    return (element && secrets.signInFieldOf(element)) ?? []
  })
  return fields.length > 0 ? { ...outline, signInFields: fields } : outline
}

export const READ_HANDLERS: Handlers<ReadContext, typeof READ_METHODS> = {
  about: ({ redactor }) => ({
    url: redactor.redact(location.href),
    viewport: viewport(),
    pixelRatio: devicePixelRatio,
    pan: { x: screenBox().x, y: screenBox().y },
  }),
  view: (page, params, call) => {
    const shown = withSignInFields(
      page,
      page.secrets.readMasked(() => view(page, params, call)),
    )
    return offeredTools()?.then(({ length }) => ({ ...shown, tools: length })) ?? shown
  },
  changes: (page, params) => withSignInFields(page, changes(page, params)),
  observe: (page, params) => page.secrets.readMasked(() => observe(page, params)),
  markdown: (page, params, call) => page.secrets.readMasked(() => markdown(page, params, call)),
  isShown,
  classifySecret: ({ secrets }, { text }) => secrets.classify(text),
}
