import { saysSame } from '../../../protocol/flows/pattern.ts'
import type { FLOW_PAGE_METHODS } from '../../../protocol/page-methods/flows.ts'
import type { InputContext } from '../input/context.ts'
import type { Handlers } from '../link/handlers.ts'
import { findAll, isUsable } from '../locate/locate.ts'
import { locatorOf } from '../semantics/locator.ts'
import { findTarget } from './find-target.ts'
import type { Recorder } from './recorder.ts'
import { elementsSaying } from './sayings.ts'

export const FLOW_HANDLERS: Handlers<InputContext & { readonly recorder: Recorder }, typeof FLOW_PAGE_METHODS> = {
  describe: (page, { selector }) => {
    const [only, second] = findAll(page, selector, 'read')
      .slice(0, 20)
      .filter((one) => isUsable(page, one))
    return only && !second ? locatorOf(page, only) : null
  },
  findTarget,
  says: (page, { pattern, isPart }) =>
    (isPart ? elementsSaying(page, ['', ...pattern, '']) : elementsSaying(page, pattern, saysSame)).length > 0,
  record: ({ recorder }, isOn) => (isOn ? recorder.start() : recorder.stop()),
}
