/**
 * Calls `tell` once for each origin that a page of this isolated context asks for. The proxy cannot tell those from the
 * browser's own requests, which an extension never sees.
 */
export function followRequestedOrigins(tell: (origin: string) => void): void {
  const told = new Set<string>()
  chrome.webRequest.onBeforeRequest.addListener(
    ({ url }): undefined => {
      const origin = new URL(url).origin.replace(/^ws/, 'http')
      if (!told.has(origin)) tell(origin)
      told.add(origin)
    },
    { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] },
  )
}
