import { DEVICES, type Emulation } from '../../../protocol/emulation.ts'
import type { CommandParams, DebuggerSession } from './session.ts'

/** This very Chrome, as it would introduce itself on Android. An empty user agent leaves the real one. */
function identityOf({ device, locale }: Emulation): CommandParams<'Emulation.setUserAgentOverride'> {
  const acceptLanguage = locale && [...new Set([locale, locale.split('-')[0]])].join()
  if (!device) return { userAgent: '', acceptLanguage }
  const version = /Chrome\/(\d+)/.exec(navigator.userAgent)?.[1] ?? ''
  const mobile = device === 'phone'
  const browser = `Chrome/${version}.0.0.0 ${mobile ? 'Mobile ' : ''}Safari/537.36`
  const brands = [{ brand: 'Chromium', version }]
  return {
    userAgent: `Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) ${browser}`,
    acceptLanguage,
    platform: 'Linux armv81',
    userAgentMetadata: { brands, platform: 'Android', platformVersion: '14.0.0', architecture: '', model: '', mobile },
  }
}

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

  get hasTouchScreen(): boolean {
    return this.#overrides?.device !== undefined
  }

  /** Replaces all overrides. Undefined makes the tab itself again. */
  override(overrides: Emulation | undefined): Promise<unknown> {
    const earlier = this.#overrides
    this.#keep(overrides)
    for (const child of this.#session.children) this.#apply(child, earlier).catch(() => {})
    return this.#apply(undefined, earlier)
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

  /** `earlier` is what must be taken back. A child takes its size from the tab. */
  #apply(child?: string, earlier: Emulation = {}): Promise<unknown> {
    const session = this.#session
    const wanted = this.#overrides ?? {}
    const { device, colorScheme = '', media = '', locale, timeZone = '' } = wanted
    const features = [{ name: 'prefers-color-scheme', value: colorScheme }]
    const touch = device ? { enabled: true, maxTouchPoints: 5 } : { enabled: false }
    const [isDeviceNew, isLocaleNew] = [device !== earlier.device, locale !== earlier.locale]
    return Promise.all([
      !child && this.#applySize(wanted),
      session.send('Emulation.setEmulatedMedia', { media, features }, child),
      isDeviceNew && session.send('Emulation.setTouchEmulationEnabled', touch, child),
      (isDeviceNew || isLocaleNew) && session.send('Emulation.setUserAgentOverride', identityOf(wanted), child),
      isLocaleNew && session.send('Emulation.setLocaleOverride', { locale }, child),
      wanted.timeZone !== earlier.timeZone &&
        session.send('Emulation.setTimezoneOverride', { timezoneId: timeZone }, child),
    ])
  }

  #applySize({ device, ...size }: Emulation): Promise<unknown> {
    const screen = device && DEVICES[device]
    const { width = screen?.width ?? 0, height = screen?.height ?? 0 } = size
    if (!width && !height) return this.#session.send('Emulation.clearDeviceMetricsOverride')
    const metrics = { width, height, deviceScaleFactor: screen?.pixelRatio ?? 0, mobile: screen !== undefined }
    const type = width > height ? 'landscapePrimary' : 'portraitPrimary'
    const screenOrientation = screen && ({ type, angle: width > height ? 90 : 0 } as const)
    return this.#session.send('Emulation.setDeviceMetricsOverride', { ...metrics, screenOrientation })
  }
}
