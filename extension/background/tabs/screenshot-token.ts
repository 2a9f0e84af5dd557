import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Point } from '../../../protocol/page-api.ts'

/** A viewport screenshot that `point` may aim by. `width` and `height` are those of the image that the agent got. */
export type AimingShot = { png: string; width: number; height: number; pixelsPerCss: number; pan: Point }

/** A tab's latest viewport screenshot, and the token that lets the agent act on it once. */
export class ScreenshotToken {
  #token: string | undefined
  #shot: AimingShot | undefined
  #timer: number | undefined

  issue(shot: AimingShot): string {
    this.revoke()
    this.#token = `s${crypto.randomUUID().slice(0, 6)}`
    this.#shot = shot
    this.#timer = setTimeout(() => {
      this.#shot = undefined
    }, LIMITS.screenshotTokenMs)
    return this.#token
  }

  shotFor(token: string): AimingShot {
    const isLatest = this.#token === token.trim()
    if (isLatest && this.#shot) return this.#shot
    const why = isLatest ? 'is more than 60 s old' : "was already used, or is not this tab's latest"
    throw new ToolError('STALE_SCREENSHOT', `That token ${why}. Take a new screenshot, and use its token.`)
  }

  revoke(): void {
    clearTimeout(this.#timer)
    this.#token = this.#shot = undefined
  }
}
