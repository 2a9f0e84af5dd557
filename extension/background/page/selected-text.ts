/** A page that hangs must not hold up the panel. */
const ANSWER_MS = 1_000

// This runs in the page, whose globals the worker does not have.
declare const document: { activeElement: { localName: string } | null; getSelection(): object | null }

function selectionInPage(): { origin: string; text: string } {
  // A one-line field may hold a password or a card number.
  const isInField = document.activeElement?.localName === 'input'
  return { origin, text: isInField ? '' : (document.getSelection()?.toString() ?? '') }
}

/** What the user has selected in a tab, in the first frame that has a selection and whose origin is readable. */
export async function selectedTextIn(chromeId: number, isReadable: (origin: string) => boolean): Promise<string> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId: chromeId }).catch(() => null)) ?? []
  const answers = frames
    .sort((one, other) => one.frameId - other.frameId)
    .filter(({ url }) => isReadable(url))
    .map(async ({ frameId }) => {
      const injection = { target: { tabId: chromeId, frameIds: [frameId] }, injectImmediately: true }
      const asked = chrome.scripting.executeScript({ ...injection, func: selectionInPage }).catch(() => [])
      const [answer] = await Promise.race([asked, new Promise<[]>((resolve) => setTimeout(resolve, ANSWER_MS, []))])
      return answer?.result && isReadable(answer.result.origin) ? answer.result.text.trim() : ''
    })
  return (await Promise.all(answers)).find(Boolean) ?? ''
}
