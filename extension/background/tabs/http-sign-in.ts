import { siteOf } from '../../../protocol/site-list.ts'
import type { Environment } from '../base/environment.ts'
import type { Conversation } from './conversation.ts'
import type { Driver } from './driver.ts'

type SignInDeps = {
  chromeId: number
  conversation: Conversation
  driver: Driver
  environment: Environment
  /** No stored secret has answered, so it is up to the user. */
  onPrompt(): void
}
type Challenge = chrome.webRequest.OnAuthRequiredDetails
type Answer = chrome.webRequest.BlockingResponse

/** Only during one of the agent's calls, and only where `fill` could enter the same secret. */
async function storedAnswer(
  { conversation, driver }: SignInDeps,
  url: string,
  attempt: number,
): Promise<Answer | undefined> {
  const { operation: op } = driver
  const { access, vault } = conversation
  if (!op || op.isOver || access.blockFor(url) || access.siteUnder('look', [url])) return undefined
  const { origin } = new URL(url)
  const stored = await op.do(() => op.host.revealHttpSignIn(origin, attempt))
  if (!stored) return undefined
  const { name, username, password } = stored
  const pair = new TextEncoder().encode(`${username}:${password}`)
  for (const text of [password, `${username}:${password}`, btoa(String.fromCharCode(...pair))])
    vault.addEntered({ text }, siteOf(origin))
  op.note(`The stored secret "${name}" was given to the HTTP sign-in of ${op.redactor.quote(siteOf(origin))}.`)
  return { authCredentials: { username, password } }
}

/** Answers a tab's prompts for a name and password from the stored secrets. Returns the function that stops. */
export function answerSignIns(deps: SignInDeps): () => void {
  const { isIsolated, isHeadless } = deps.environment
  const { onAuthRequired } = chrome.webRequest
  /** Chrome asks again for the same request when the server has refused an answer. */
  const attempts = new Map<string, number>()
  const answer = async ({ isProxy, requestId, url }: Challenge): Promise<Answer> => {
    // An isolated context's proxy has a listener of its own.
    if (isProxy && isIsolated) return {}
    const attempt = attempts.get(requestId) ?? 0
    if (attempts.size > 100) attempts.clear()
    attempts.set(requestId, attempt + 1)
    const stored = isProxy ? undefined : await storedAnswer(deps, url, attempt).catch(() => undefined)
    if (!stored) deps.onPrompt()
    return stored ?? { cancel: isIsolated && isHeadless }
  }
  const listener = (challenge: Challenge, reply?: (given: Answer) => void): undefined =>
    void answer(challenge).then(reply)
  onAuthRequired.addListener(listener, { urls: ['<all_urls>'], tabId: deps.chromeId }, ['asyncBlocking'])
  return () => onAuthRequired.removeListener(listener)
}
