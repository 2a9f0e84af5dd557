import type { IsolatedContext } from '../../../protocol/browser-link.ts'

/** Signs an isolated context in to its proxy. The debugger's own way of answering fails when a WebSocket comes first. */
export function signInToProxy({ username, password }: IsolatedContext): void {
  chrome.webRequest.onAuthRequired.addListener(
    ({ isProxy }) => (isProxy ? { authCredentials: { username, password } } : {}),
    { urls: ['<all_urls>'] },
    ['blocking'],
  )
}
