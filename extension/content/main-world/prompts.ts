import type { Hooks } from './hooks.ts'
import { refusal, type Turn } from './turn.ts'

// What the browser itself shows when a page asks: the print dialog, permission prompts, choosers and floating windows.

type Methods = Record<string, unknown>
/** A class, its method, and the name of what that asks for. For a permission it is the browser's own name. */
type Asking = [owner: string, method: string, what: string | ((options: Methods | undefined) => string | undefined)]

const { get } = Reflect

/** A conditional request only adds entries to a field's suggestions. */
function passkey(options: Methods | undefined): string | undefined {
  return options?.publicKey && options.mediation !== 'conditional' ? 'passkey' : undefined
}

const ASKINGS: Asking[] = [
  ['Geolocation', 'getCurrentPosition', 'geolocation'],
  ['Geolocation', 'watchPosition', 'geolocation'],
  ['Notification', 'requestPermission', 'notifications'],
  ['PushManager', 'subscribe', 'notifications'],
  ['MediaDevices', 'getUserMedia', (options) => (options?.video ? 'camera' : 'microphone')],
  ['SpeechRecognition', 'start', 'microphone'],
  ['Navigator', 'requestMIDIAccess', 'midi'],
  ['IdleDetector', 'requestPermission', 'idle-detection'],
  ['window', 'queryLocalFonts', 'local-fonts'],
  ['window', 'getScreenDetails', 'window-management'],
  ['MediaDevices', 'getDisplayMedia', 'screen'],
  ['Bluetooth', 'requestDevice', 'device'],
  ['USB', 'requestDevice', 'device'],
  ['HID', 'requestDevice', 'device'],
  ['Serial', 'requestPort', 'device'],
  ['Navigator', 'share', 'share'],
  ['PaymentRequest', 'show', 'payment'],
  ['CredentialsContainer', 'get', passkey],
  ['CredentialsContainer', 'create', passkey],
]

/** The object that has the method: the window, a class, or its prototype. */
function holderOf(owner: string, method: string): Methods | undefined {
  const named = get(window, owner)
  return named && method in named ? named : named?.prototype
}

/** The print dialog stops the page until somebody closes it. The page sees one that was cancelled at once. */
export function guardPrinting(hooks: Hooks, turn: Turn, scope: Window): void {
  hooks.around(scope, 'print', (call) => {
    turn.choose(
      call,
      (line) => {
        line.tell('keptShut', 'print')
        scope.dispatchEvent(new Event('beforeprint'))
        scope.dispatchEvent(new Event('afterprint'))
      },
      scope,
    )
  })
}

/** These go ahead, so that the user can answer them. The content script finds out whether the browser really asks. */
function watchAskings(hooks: Hooks, turn: Turn): void {
  for (let index = 0; index < ASKINGS.length; index++) {
    const { 0: owner, 1: method, 2: named } = ASKINGS[index] as Asking
    hooks.around(holderOf(owner, method), method, (call, args) => {
      const what = typeof named === 'string' ? named : named(args[0] as Methods | undefined)
      if (!what) return call()
      const onEnd = (): unknown => turn.lineOf(window)?.tell('answered', what)
      // First, since a headless browser answers at once, and then has nothing left to ask.
      turn.choose(
        () => {},
        (line) => line.tell('asks', what),
      )
      const answer = call()
      return answer instanceof Promise ? answer.finally(onEnd) : answer
    })
  }
}

/** A picture-in-picture window floats over all others, and takes the focus. */
function guardFloatingWindows(hooks: Hooks, turn: Turn): void {
  const guard = (owner: string, method: string): void =>
    hooks.around(holderOf(owner, method), method, (call) => {
      const line = turn.lineOf(window)
      return line?.isAgents && !line.tell('float') ? refusal('The window was blocked.', 'NotAllowedError') : call()
    })
  guard('DocumentPictureInPicture', 'requestWindow')
  guard('HTMLVideoElement', 'requestPictureInPicture')
}

export function guardPrompts(hooks: Hooks, turn: Turn): void {
  guardPrinting(hooks, turn, window)
  hooks.before(Document.prototype, 'execCommand', (args) => {
    if (!/^print$/i.test(`${args[0]}`) || !turn.lineOf(window)?.isAgents) return undefined
    window.print()
    return { instead: true }
  })
  watchAskings(hooks, turn)
  guardFloatingWindows(hooks, turn)
}
