import { nextFrame } from '../settle/next-frame.ts'

/** Chrome gives up after half a second, at the next frame. */
const LONGEST_HOLD_MS = 1_000

/**
 * Chrome goes on showing the last page until a new one has something to draw, and meanwhile drops presses and keys without
 * a word. That ends with the first paint, or with the first frame after the page has loaded.
 */
export class PaintHold {
  #isOver = window !== top

  constructor() {
    this.#watchFrame()
  }

  async untilOver(): Promise<void> {
    const giveUpAt = performance.now() + LONGEST_HOLD_MS
    while (!this.#isOver && performance.getEntriesByType('paint').length === 0 && performance.now() < giveUpAt) {
      this.#watchFrame()
      await nextFrame()
    }
    this.#isOver = true
  }

  #watchFrame(): void {
    if (this.#isOver || document.readyState !== 'complete') return
    requestAnimationFrame(() =>
      setTimeout(() => {
        this.#isOver = true
      }),
    )
  }
}
