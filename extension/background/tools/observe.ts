import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { explainStyles } from '../developer/styles.ts'
import { reading } from '../reading/frames.ts'
import { observationOf } from '../reading/page.ts'

/** Whoever asks for styles needs only enough of the text to know the element. */
const STYLED_TEXT_CHARS = 80

export async function observe(
  context: ToolContext,
  args: Omit<Arguments<'observe'>, 'tabId'>,
): Promise<Output<'observe'>> {
  const { op } = context
  const { selector, styles } = args
  const observed = await reading(context, args, async (document) => {
    const plain = await observationOf(context, document, selector)
    if (!styles || !plain.matched) return plain
    const text = plain.text && op.redactor.clip(plain.text, STYLED_TEXT_CHARS)
    return { ...plain, text, ...(await explainStyles(context, document, selector, styles)) }
  })
  return { observed }
}
