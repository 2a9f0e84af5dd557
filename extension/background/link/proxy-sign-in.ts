import type { IsolatedContext } from '../../../protocol/browser-link.ts'

/** Signs an isolated context in to its proxy. The debugger's own way of answering fails when a WebSocket comes first. */
export function signInToProxy({ username, password }: IsolatedContext, isHeadless: boolean): void {
  chrome.webRequest.onAuthRequired.addListener(
    // In a headless browser nobody is there to answer a site's own prompt.
    ({ isProxy }) => (isProxy ? { authCredentials: { username, password } } : { cancel: isHeadless }),
    { urls: ['<all_urls>'] },
    ['blocking'],
  )
}
