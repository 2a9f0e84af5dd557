/** What kind of browser this copy of the worker runs in. */
export type Environment = {
  /** It serves one isolated conversation. The user's own profile never runs us in incognito. */
  isIsolated: boolean
  isHeadless: boolean
  isMac: boolean
}

export function detectEnvironment(): Environment {
  return {
    isIsolated: chrome.extension.inIncognitoContext,
    isHeadless: navigator.userAgent.includes('Headless'),
    isMac: navigator.userAgent.includes('Macintosh'),
  }
}

/**
 * Resolves after the events that the browser has already sent us. When a tab crashes or closes, Chrome fails the calls
 * into it first, and says why just after. Any request to the browser would do, and this one is cheap.
 */
export async function flushBrowserEvents(): Promise<void> {
  await chrome.runtime.getPlatformInfo()
}
