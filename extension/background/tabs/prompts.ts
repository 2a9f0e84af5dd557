import type { ResultEvent } from '../../../protocol/envelope.ts'

const KEPT_SHUT = new Map([
  ['print', 'The page tried to print. The print dialog was blocked, so nothing was printed. To print, use ask_user.'],
  ['file', 'The page opened a file picker, which was blocked. Use upload on the element that opens it.'],
  ['folder', 'The page opened a folder picker, which was blocked. Only the user can choose a folder: use ask_user.'],
  ['float', 'The page opened a floating window, which only the user can see and close.'],
])

const ASKED = new Map([
  ['geolocation', 'permission to know the location'],
  ['notifications', 'permission to show notifications'],
  ['camera', 'permission to use the camera'],
  ['microphone', 'permission to use the microphone'],
  ['midi', 'permission to use MIDI devices'],
  ['idle-detection', 'permission to know when the user is away'],
  ['local-fonts', 'permission to use the installed fonts'],
  ['window-management', 'permission to place windows'],
  ['screen', 'a screen or window to record'],
  ['device', 'a device to connect to'],
  ['share', 'an app to share with'],
  ['payment', 'a payment'],
  ['passkey', 'a passkey or security key'],
  ['signIn', 'a user name and password (HTTP sign-in)'],
])

/** The event for a prompt of the browser's own, by the name that the page script has for it. */
export function promptEvent(what: string, tabId: string, isHeadless: boolean): ResultEvent | undefined {
  const advice = isHeadless
    ? 'A headless browser has nobody to answer.'
    : 'Only the user can answer: use ask_user if the task needs it.'
  const text = ASKED.has(what) ? `The page asked the browser for ${ASKED.get(what)}. ${advice}` : KEPT_SHUT.get(what)
  return text === undefined ? undefined : { kind: 'prompt', text, tabId }
}
