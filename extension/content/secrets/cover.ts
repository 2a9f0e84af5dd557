import { attribute, styleOf } from '../dom/dom.ts'
import type { Scope } from '../dom/scope.ts'
import type { TextField } from './detection.ts'
import type { Secrets } from './secrets.ts'

/** A code widget may lay an unseen field over boxes in which it draws the digits itself. */
function isUnseen(field: TextField): boolean {
  const { color, opacity } = styleOf(field)
  return Number(opacity) < 0.1 || /^rgba\(.*, 0\)$/.test(color)
}

/** Has the secret fields that show their text draw dots instead, for as long as a capture takes. */
export class SecretCover {
  readonly #secrets: Secrets
  /** Each covered field's own style. */
  readonly #styles = new Map<TextField, string | null>()
  readonly #paints: Animation[] = []

  constructor(scope: Scope, secrets: Secrets) {
    this.#secrets = secrets
    scope.onEnd(() => this.takeOff())
  }

  putOn(): void {
    for (const field of this.#secrets.fields) {
      if (field.type === 'password' || this.#styles.has(field)) continue
      this.#styles.set(field, attribute(field, 'style'))
      field.style.setProperty('-webkit-text-security', 'disc', 'important')
      if (isUnseen(field)) this.#paints.push(field.animate({ background: 'gray', opacity: 1 }, { fill: 'forwards' }))
    }
  }

  takeOff(): void {
    for (const [field, style] of this.#styles) {
      field.style.removeProperty('-webkit-text-security')
      if (style?.includes('text-security')) field.style.cssText = style
      else if (style === null && !attribute(field, 'style')) field.removeAttribute('style')
    }
    this.#styles.clear()
    for (const paint of this.#paints.splice(0)) paint.cancel()
  }
}
