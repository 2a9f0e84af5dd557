import type { PageParams } from '../../../protocol/page-api.ts'
import type { FRAME_METHODS, INPUT_METHODS } from '../../../protocol/page-methods/input.ts'
import { activeElement } from '../dom/dom.ts'
import type { Handlers } from '../link/handlers.ts'
import { aim, centre, reveal } from './aim.ts'
import { clickVerdict, endInput, guardClick, pointerIsAt, restsOnTarget } from './click-guard.ts'
import type { InputContext } from './context.ts'
import { focus, focused } from './focus.ts'
import {
  announceToParent,
  checkFrame,
  frameIsVisible,
  frameUnder,
  keyOfChild,
  liftPoint,
  revealFrame,
} from './frames.ts'
import { surfaceOf } from './hit.ts'
import { scroll, scrolled } from './scroll.ts'
import { locate } from './target.ts'
import { beginTyping, typingState } from './typing.ts'

function elementToMark(page: InputContext, on: PageParams<'mark'>['on']): Element | undefined {
  if (on === 'target') return surfaceOf(page, page.action.lastHeld())
  return on === 'focus' ? activeElement() : [...document.querySelectorAll(':hover')].at(-1)
}

export const INPUT_HANDLERS: Handlers<InputContext, typeof INPUT_METHODS> = {
  beginInput: ({ activity, responses, driver, refs, action }, interception, { notAfter }) => {
    action.typing = undefined
    refs.beginAction(action.target)
    activity.beginReaction()
    responses.forget()
    driver.beginInput(interception, notAfter)
  },
  endInput,
  locate,
  aim,
  guardClick,
  guardKeys: ({ action }, _, { notAfter }) => action.lateness.watch('keyboard', notAfter),
  guardPoint: ({ action }, _, { notAfter }) => action.lateness.watch('mouse', notAfter),
  cameLate: ({ action }) => action.lateness.cameLate(),
  untilTakesInput: ({ paintHold }) => paintHold.untilOver(),
  pointerIsAt,
  restsOnTarget,
  clickVerdict,
  centre,
  reveal,
  scroll,
  scrolled,
  focus,
  focused,
  beginTyping,
  typingState,
  focusWindow: () => window.focus(),
  mark: (page, { on, forMs }) => page.marker.show(elementToMark(page, on), forMs),
  unmark: ({ marker }) => marker.hide(),
  coverSecrets: ({ secretCover }, isOn) => (isOn ? secretCover.putOn() : secretCover.takeOff()),
  back: () => history.back(),
  forward: () => history.forward(),
}

export const FRAME_HANDLERS: Handlers<InputContext, typeof FRAME_METHODS> = {
  announceToParent: (_, params) => announceToParent(params),
  keyOfChild,
  frameIsVisible,
  liftPoint,
  frameUnder,
  revealFrame,
  checkFrame,
}
