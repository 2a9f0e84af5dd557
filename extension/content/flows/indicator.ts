import type { Scope } from '../dom/scope.ts'

const LOOK = `all: initial; position: fixed; inset: 8px auto auto 50%; translate: -50%; z-index: 2147483647; padding: 5px 14px;
  border-radius: 99px; background: #b91c1c; color: white; font: 600 13px system-ui, sans-serif; pointer-events: none`

/** Tells the user that their steps are recorded. It lies outside the body, so no view has it, and it takes no input. */
export function showIndicator(scope: Scope): void {
  const pill = document.createElement('div')
  pill.style.cssText = LOOK
  pill.textContent = '● tabreins is recording'
  const show = (): void => void (document.body && document.documentElement.append(pill))
  scope.listen(document, 'DOMContentLoaded', show)
  scope.onEnd(() => pill.remove())
  show()
}
