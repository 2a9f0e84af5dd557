import type { PageAnswer, PageParams, Shortcut } from '../../../protocol/page-api.ts'
import { isDoneBeforeFrame, isDoneSinceClick, noteFrameRequest, noteTimer, untilQuiet } from './activity.ts'
import { onProbe } from './probe-link.ts'

// The worker sees requests end in the browser. The page has each answer a little later, and draws it later still.

/** The page never hears of an answer whose body it does not read, so waiting for that needs a limit. */
const HANDOVER_MS = 60
const REMEMBERED = 200
const SHORTCUTS: Record<Shortcut, () => Promise<boolean>> = { unseen: isDoneBeforeFrame, clicked: isDoneSinceClick }

/** The addresses from which the page has had a whole answer. */
const answered = new Set<string>()
let beacons: string[] = []
let requests: string[] = []
let onAnswer: (() => void) | undefined

function noteAnswers(entries: PerformanceEntry[]): void {
  if (answered.size > REMEMBERED) answered.clear()
  for (const { name } of entries) answered.add(name)
  onAnswer?.()
}

const observer = new PerformanceObserver((list) => noteAnswers(list.getEntries()))

export function forgetAnswers(): void {
  observer.takeRecords()
  answered.clear()
  requests = []
}

/** The latest addresses, with one more as the browser will request it. */
function withAddress(urls: string[], address: string): string[] {
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : undefined
  return url && /^https?:$/.test(url.protocol) ? [...urls.slice(-20), url.href] : urls
}

export function watchAnswers(): void {
  observer.observe({ type: 'resource' })
  onProbe('beacon', (url) => {
    beacons = withAddress(beacons, url)
    return true
  })
  onProbe('request', (url) => {
    requests = withAddress(requests, url)
    return true
  })
  onProbe('frame', () => {
    noteFrameRequest()
    return true
  })
  onProbe('timer', (delayMs) => {
    noteTimer(Number(delayMs))
    return true
  })
}

async function untilHandedOver(urls: string[]): Promise<void> {
  noteAnswers(observer.takeRecords())
  await new Promise<void>((resolve) => {
    setTimeout(resolve, HANDOVER_MS)
    onAnswer = () => urls.every((url) => answered.has(url)) && resolve()
    onAnswer()
  })
  onAnswer = undefined
  for (const url of urls) answered.delete(url)
  // Reading a body takes the page a few more tasks.
  await new Promise((resolve) => requestIdleCallback(resolve, { timeout: HANDOVER_MS / 4 }))
}

export async function settle(params: PageParams<'settle'>): Promise<PageAnswer<'settle'>> {
  const { withinMs, afterLoad, ended = [], shortcut } = params
  if (ended.length > 0) await untilHandedOver(ended)
  const isQuiet = (shortcut !== undefined && (await SHORTCUTS[shortcut]())) || (await untilQuiet(withinMs, afterLoad))
  return { isQuiet, beacons: beacons.splice(0), requests: requests.splice(0) }
}
