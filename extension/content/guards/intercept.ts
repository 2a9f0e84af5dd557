import { attribute } from '../dom/dom.ts'
import { onProbe } from '../settle/probe-link.ts'
import { agentInterception, isAgentInput, notify } from './driver.ts'

// Stops the windows and downloads that the agent sets off before they reach the network. The worker catches the rest.

function absolute(url: string): string {
  return URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI).href : url
}

function mayProceed(what: 'popup' | 'download', url: string): boolean {
  const interception = agentInterception()
  if (!interception) return true
  const isBlocked = what === 'popup' ? interception.popups : interception.downloads
  notify(isBlocked ? { kind: 'blocked', what, url: url.slice(0, 2_000) } : { kind: 'expect', what })
  return !isBlocked
}

function hasFrameNamed(scope: Window, name: string): boolean {
  try {
    if (Reflect.get(scope, name)?.window || scope.name === name) return true
  } catch {
    // Another origin's window throws for a name that is none of its frames.
  }
  return scope !== scope.parent && hasFrameNamed(scope.parent, name)
}

function opensWindow(target: string): boolean {
  if (/^(|_self|_parent|_top)$/i.test(target)) return false
  return target.toLowerCase() === '_blank' || !hasFrameNamed(window, target)
}

function baseTarget(): string {
  return document.querySelector('base[target]')?.getAttribute('target') ?? ''
}

/** Calls `decide` after the page's own listeners, wherever they stop the event, unless they cancelled it. */
function lastly(event: Event, decide: () => void): void {
  const done = new AbortController()
  setTimeout(() => done.abort())
  for (const target of event.composedPath()) {
    const listener = (seen: Event): void => {
      if (seen === event && (target === window || event.cancelBubble) && !event.defaultPrevented) decide()
    }
    EventTarget.prototype.addEventListener.call(target, event.type, listener, { signal: done.signal })
  }
}

function replacesPage(link: HTMLAnchorElement | HTMLAreaElement, target: string): boolean {
  const isThisWindow = /^(_self)?$/i.test(target)
  const isJump = link.href.includes('#') && link.href.split('#')[0] === location.href.split('#')[0]
  return isThisWindow ? !isJump : /^_(top|parent)$/i.test(target)
}

function onClick(event: MouseEvent): void {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement)
  if (!link?.href || !agentInterception() || event.button === 2) return
  lastly(event, () => {
    if (link.hasAttribute('download') || link.protocol === 'javascript:') return
    const byChord = event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey
    const target = link.target || baseTarget()
    const field = agentInterception()?.editedField
    if (!/^(https?|about|blob|data):$/.test(link.protocol)) {
      // mailto: and the like would start another program in front of the user.
      event.preventDefault()
      notify({ kind: 'blocked', what: 'popup', url: link.href.slice(0, 2_000) })
    } else if (byChord || opensWindow(target)) {
      if (!mayProceed('popup', link.href)) event.preventDefault()
    } else if (field !== undefined && isAgentInput() && replacesPage(link, target)) {
      event.preventDefault()
      notify({ kind: 'keptEdit', field })
    }
  })
}

function onSubmit(event: SubmitEvent): void {
  const form = event.target
  if (!(form instanceof HTMLFormElement) || !agentInterception()) return
  lastly(event, () => {
    const setting = (name: string): string | null =>
      (event.submitter && attribute(event.submitter, `form${name}`)) ?? attribute(form, name)
    if (opensWindow(setting('target') ?? baseTarget()) && !mayProceed('popup', absolute(setting('action') ?? '')))
      event.preventDefault()
  })
}

/** The browser's own menu would open in front of the user. */
function onContextMenu(event: Event): void {
  if (isAgentInput()) lastly(event, () => event.preventDefault())
}

function onNavigate(event: NavigateEvent): void {
  if (event.downloadRequest !== null && !mayProceed('download', event.destination.url)) event.preventDefault()
}

export function installInterception(): void {
  addEventListener('click', onClick, true)
  addEventListener('auxclick', onClick, true)
  addEventListener('submit', onSubmit, true)
  addEventListener('contextmenu', onContextMenu, true)
  window.navigation?.addEventListener('navigate', onNavigate)
  onProbe('open', (detail) => {
    const [target = '', url = ''] = detail.split('\n')
    return !opensWindow(target || '_blank') || mayProceed('popup', url ? absolute(url) : 'about:blank')
  })
  onProbe('ownWindow', () => !agentInterception())
  onProbe('clipboard', (text) => {
    if (agentInterception()) notify({ kind: 'blocked', what: 'clipboard', url: text.slice(0, 2_000) })
    return !agentInterception()
  })
}
