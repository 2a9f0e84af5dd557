import type { Protocol } from 'devtools-protocol'
import type { Point } from '../../../protocol/page-api.ts'
import { layoutMetrics } from './page-commands.ts'
import type { DebuggerSession } from './session.ts'

type MouseEvent = Protocol.Input.DispatchMouseEventRequest

const TOUCHES = { mousePressed: 'touchStart', mouseMoved: 'touchMove', mouseReleased: 'touchEnd' } as const

/** Sends pointer events, whose points are the page's. On a touch screen the left button is a finger. */
export class Pointing {
  readonly #session: DebuggerSession
  readonly #hasTouchScreen: () => boolean
  /** A phone shows a part of a page that is too wide, and Chrome counts points from the corner of that part. */
  #pan: Point = { x: 0, y: 0 }

  constructor(session: DebuggerSession, hasTouchScreen: () => boolean) {
    this.#session = session
    this.#hasTouchScreen = hasTouchScreen
  }

  isFinger(button: string | undefined): boolean {
    return button === 'left' && this.#hasTouchScreen()
  }

  /** To be awaited before a gesture. Undefined if there is nothing to find out. */
  measure(): Promise<void> | undefined {
    this.#pan = { x: 0, y: 0 }
    if (!this.#hasTouchScreen()) return undefined
    return layoutMetrics(this.#session).then(({ cssVisualViewport: { offsetX, offsetY } }) => {
      this.#pan = { x: offsetX, y: offsetY }
    })
  }

  send(event: MouseEvent): Promise<unknown> {
    const { type, button, modifiers } = event
    const point = { x: event.x - this.#pan.x, y: event.y - this.#pan.y }
    if (type === 'mouseWheel' || !this.isFinger(button))
      return this.#session.send('Input.dispatchMouseEvent', { ...event, ...point })
    const touchPoints = type === 'mouseReleased' ? [] : [point]
    return this.#session.send('Input.dispatchTouchEvent', { type: TOUCHES[type], touchPoints, modifiers })
  }
}
