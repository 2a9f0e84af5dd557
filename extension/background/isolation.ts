import type { IsolatedContext } from '../../protocol/browser-link.ts'

/** This copy of the worker serves one isolated conversation. The user's own profile never runs us in incognito. */
export const IS_ISOLATED: boolean = chrome.extension.inIncognitoContext

let context: IsolatedContext | undefined

export function firstRef(): number {
  return context?.firstRef ?? 1
}

export function enterContext(given: IsolatedContext): void {
  context = given
  const authCredentials = { username: given.username, password: given.password }
  // The debugger's own way of answering fails when a WebSocket comes first. Nobody is there to answer a site's prompt.
  chrome.webRequest.onAuthRequired.addListener(
    ({ isProxy }) => (isProxy ? { authCredentials } : { cancel: true }),
    { urls: ['<all_urls>'] },
    ['blocking'],
  )
}
