import type { Emulation } from '../storage/records.ts'
import type { DebuggerSession } from './session.ts'

/** The one owner of the debugger's Emulation domain in a tab. What it sets comes back with every attachment. */
export class EmulationManager {
  readonly #session: DebuggerSession
  #overrides: Emulation | undefined
  #release: (() => void) | undefined
  #isAwake = false
  #hasFocus = false

  constructor(session: DebuggerSession, overrides: Emulation | undefined) {
    this.#session = session
    this.#keep(overrides)
    session.onAttach((sessionId) =>
      Promise.all([
        this.#overrides && this.#apply(sessionId),
        sessionId && this.#hasFocus && session.send('Emulation.setFocusEmulationEnabled', { enabled: true }, sessionId),
      ]),
    )
    session.on('Inspector.detached', () => {
      this.#isAwake = this.#hasFocus = false
    })
  }

  /** A hidden tab draws nothing and drops input unless it is kept awake. */
  get isAwake(): boolean {
    return this.#isAwake
  }

  /** Replaces all overrides. Undefined gives the tab its own size and colours back. */
  override(overrides: Emulation | undefined): Promise<unknown> {
    this.#keep(overrides)
    for (const child of this.#session.children) this.#apply(child).catch(() => {})
    return this.#apply()
  }

  /** A screencast whose first frames are never acknowledged makes the tab draw at full rate, and captures nothing more. */
  async wake(): Promise<void> {
    this.#isAwake = this.#hasFocus = true
    await Promise.allSettled([
      this.#session.sendEverywhere('Emulation.setFocusEmulationEnabled', { enabled: true }),
      this.#session.send('Page.startScreencast', { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16 }),
    ])
  }

  /** The page keeps the focus. If it lost that, it would close its suggestions and menus while the model thinks. */
  sleep(): void {
    this.#isAwake = false
    this.#session.send('Page.stopScreencast').catch(() => {})
  }

  #keep(overrides: Emulation | undefined): void {
    this.#overrides = overrides
    this.#release?.()
    this.#release = overrides && this.#session.retain()
  }

  /** A child takes its size from the tab. */
  #apply(child?: string): Promise<unknown> {
    const session = this.#session
    const { width = 0, height = 0, colorScheme = '' } = this.#overrides ?? {}
    const resize = (): Promise<unknown> =>
      width || height
        ? session.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 0, mobile: false })
        : session.send('Emulation.clearDeviceMetricsOverride')
    const features = [{ name: 'prefers-color-scheme', value: colorScheme }]
    return Promise.all([!child && resize(), session.send('Emulation.setEmulatedMedia', { features }, child)])
  }
}
