import type { CONSENT_METHODS } from '../../../protocol/page-methods/consent.ts'
import type { InputContext } from '../input/context.ts'
import type { Handlers } from '../link/handlers.ts'
import { stakesAt } from './stakes.ts'

export const CONSENT_HANDLERS: Handlers<InputContext, typeof CONSENT_METHODS> = {
  stakes: (page, { at, choices }) => page.secrets.readMasked(() => stakesAt(page, at, choices)),
  suspendInput: ({ driver, action }) => {
    action.lateness.endWatch()
    driver.endInput()
  },
  resumeInput: ({ driver }, interception, { notAfter }) => driver.beginInput(interception, notAfter),
}
