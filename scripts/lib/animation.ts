import type { CDPSession } from 'puppeteer-core'
import { gifOf } from '../../host/flows/report/gif.ts'
import type { PanelCamera } from './panel-camera.ts'

const [PAGE_WIDTH, PANEL_WIDTH, HEIGHT, CAPTION, GAP] = [500, 360, 560, 44, 16]
const FRAME_MS = 1_600

/** Pictures of a tab beside the side panel, each with a caption. */
export class Animation {
  readonly #frames: { caption: string; page: string; panel: string }[] = []
  readonly #camera: PanelCamera
  readonly #tab: CDPSession

  constructor(camera: PanelCamera, tab: CDPSession) {
    this.#camera = camera
    this.#tab = tab
  }

  static async of(camera: PanelCamera, browser: CDPSession, url: string): Promise<Animation> {
    const target = (await browser.send('Target.getTargets')).targetInfos.find((one) => one.url.startsWith(url))
    const tab = target && (await browser.connection()?.createSession(target))
    if (!tab) throw new Error(`No tab shows ${url}.`)
    await tab.send('Emulation.setDeviceMetricsOverride', {
      width: PAGE_WIDTH,
      height: HEIGHT,
      deviceScaleFactor: 1,
      mobile: false,
    })
    return new Animation(camera, tab)
  }

  async add(caption: string): Promise<void> {
    const page = `data:image/png;base64,${(await this.#tab.send('Page.captureScreenshot')).data}`
    this.#frames.push({ caption, page, panel: await this.#camera.shoot(PANEL_WIDTH, HEIGHT, 'light', 1) })
  }

  /** It draws in the panel's own page, which is of no use afterwards. */
  async toGif(): Promise<Uint8Array> {
    const pictures: string[] = []
    const image = (source: string): string =>
      `<img src="${source}" style="border-radius:8px; box-shadow:0 0 0 1px #0003">`
    for (const { caption, page, panel } of this.#frames) {
      await this.#camera.replaceWith(
        `<body style="margin:0 ${GAP}px; background:#dfe9e5; font:600 17px/${CAPTION}px system-ui">${caption}
        <div style="display:flex; gap:${GAP}px">${image(page)}${image(panel)}</div></body>`,
      )
      const picture = await this.#camera.shoot(PAGE_WIDTH + PANEL_WIDTH + 3 * GAP, CAPTION + HEIGHT + GAP, 'light', 1)
      pictures.push(picture.slice(picture.indexOf(',') + 1))
    }
    return gifOf(pictures, FRAME_MS)
  }
}
