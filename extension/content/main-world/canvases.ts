import type { Hooks } from './hooks.ts'

const { apply } = Reflect
const { dispatchEvent: dispatch } = EventTarget.prototype
const { querySelector } = Document.prototype
const Message = Event

/** Sends an event from each canvas that is drawn on, once a task. */
export function watchCanvases(hooks: Hooks): void {
  let told: WeakSet<object> | undefined
  const forgetSoon = async (): Promise<void> => {
    await undefined
    told = undefined
  }
  const onDraw = (call: () => unknown, _args: unknown[], context: unknown): unknown => {
    const drawn = call()
    if (told?.has(context as object)) return drawn
    if (!told) void forgetSoon()
    told ??= new WeakSet()
    told.add(context as object)
    const { canvas } = context as CanvasRenderingContext2D
    if (canvas.isConnected) apply(dispatch, canvas, [new Message(hooks.nameOf('drawn'), { composed: true })])
    return drawn
  }
  const strokes = ['fill', 'stroke', 'fillRect', 'strokeRect', 'clearRect', 'fillText', 'strokeText']
  hooks.aroundEach('CanvasRenderingContext2D', strokes, onDraw)
  hooks.aroundEach('CanvasRenderingContext2D', ['drawImage', 'putImageData', 'reset'], onDraw)
  hooks.aroundEach('ImageBitmapRenderingContext', ['transferFromImageBitmap'], onDraw)
  hooks.aroundEach('GPUCanvasContext', ['getCurrentTexture'], onDraw)
  // Chrome takes milliseconds to build WebGL's classes, so a page that does not use them is spared that.
  let watchesWebGl = false
  const watchWebGl = (): undefined => {
    if (watchesWebGl) return
    watchesWebGl = true
    hooks.aroundEach('WebGLRenderingContext', ['clear', 'drawArrays', 'drawElements'], onDraw)
    hooks.aroundEach('WebGL2RenderingContext', ['clear', 'drawArrays', 'drawElements'], onDraw)
  }
  hooks.before(HTMLCanvasElement.prototype, 'getContext', (args) => (args[0] === '2d' ? undefined : watchWebGl()))
  if (apply(querySelector, document, ['canvas'])) watchWebGl()
}
