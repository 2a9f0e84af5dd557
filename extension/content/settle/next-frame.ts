import { forgetMemos } from '../dom/memo.ts'

/** A frame that is off screen draws nothing, so waiting for one needs a limit. */
export const FRAME_LIMIT_MS: number = 100

/** After the next frame has been drawn and the tasks queued before it have run. */
export async function nextFrame(): Promise<void> {
  await new Promise<void>((resolve) => {
    const limit = setTimeout(resolve, FRAME_LIMIT_MS)
    requestAnimationFrame(() => {
      clearTimeout(limit)
      setTimeout(resolve)
    })
  })
  forgetMemos()
}

/** The compositor takes one frame at a time, so the third begins only once the first is on its way to the screen. */
export async function untilDrawn(): Promise<void> {
  for (let frame = 0; frame < 3; frame++) await nextFrame()
}
