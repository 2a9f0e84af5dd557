import { attribute, contains, isWithin } from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { forgetMemos } from '../dom/memo.ts'
import { notify } from '../link/notify.ts'
import type { GuardsContext } from './context.ts'
import { editedFields } from './user-input.ts'

// Stops the windows and downloads that the agent sets off before they reach the network. The worker catches the rest.

/** A `link` is a window that needs nothing of its opener. */
type Opening = 'popup' | 'link' | 'download'

const NOTICE_CHARS = 2_000

function absolute(url: string): string {
  return URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI).href : url
}

function notifyBlocked(page: GuardsContext, what: Opening, text: string): void {
  // This happens between calls, and the page may have filled a secret field since the last one.
  forgetMemos()
  notify({ kind: 'blocked', what, url: page.redactor.cut(text, NOTICE_CHARS) })
}

/** While `download` awaits a file, hands it an address that would have been opened or saved. */
function catchAddress(page: GuardsContext, url: string, name: string = ''): boolean {
  if (!page.driver.catchesFile || !/^(https?|blob|data):/.test(url)) return false
  page.driver.noteFileCaught()
  if (!url.startsWith('http')) page.heldFile.fetch(url)
  notify({ kind: 'caught', url: url.startsWith('http') ? url : undefined, name: name.slice(0, NOTICE_CHARS) })
  return true
}

/** A form's answer cannot be asked for twice, so one that is meant for a new window comes to this one instead. */
function catchForm(page: GuardsContext, holder: Element, attributeName: string): boolean {
  if (!page.driver.catchesFile || page.driver.interception?.editedField !== undefined) return false
  const [{ setAttribute, removeAttribute }, before] = [Element.prototype, attribute(holder, attributeName)]
  setAttribute.call(holder, attributeName, '_self')
  page.scope.defer(() =>
    before === null ? removeAttribute.call(holder, attributeName) : setAttribute.call(holder, attributeName, before),
  )
  return true
}

function mayProceed(page: GuardsContext, what: Opening, url: string): boolean {
  const { interception } = page.driver
  if (!interception) return true
  const isBlocked = what === 'download' ? interception.downloads : interception.popups
  if (isBlocked) notifyBlocked(page, what, url)
  else notify({ kind: 'expect', what: what === 'link' ? 'popup' : what })
  return !isBlocked
}

/** A picture-in-picture window is no tab, so there is none to wait for. */
function mayFloat(page: GuardsContext): boolean {
  const isBlocked = page.driver.interception?.popups
  if (isBlocked) notifyBlocked(page, 'popup', 'about:blank')
  else notify({ kind: 'prompt', what: 'float' })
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
function lastly(page: GuardsContext, event: Event, decide: () => void): void {
  const done = new AbortController()
  const signal = AbortSignal.any([done.signal, page.scope.signal])
  page.scope.defer(() => done.abort())
  for (const target of event.composedPath()) {
    const listener = (seen: Event): void => {
      if (seen === event && (target === window || event.cancelBubble) && !event.defaultPrevented) decide()
    }
    EventTarget.prototype.addEventListener.call(target, event.type, listener, { signal })
  }
}

function replacesPage(link: HTMLAnchorElement | HTMLAreaElement, target: string): boolean {
  const isThisWindow = /^(_self)?$/i.test(target)
  const isJump = link.href.includes('#') && link.href.split('#')[0] === location.href.split('#')[0]
  return isThisWindow ? !isJump : /^_(top|parent)$/i.test(target)
}

function onClick(page: GuardsContext, event: MouseEvent): void {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement)
  if (!link?.href || !page.driver.interception || event.button === 2) return
  lastly(page, event, () => {
    if (link.hasAttribute('download') || link.protocol === 'javascript:') return
    const byChord = event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey
    const target = link.target || baseTarget()
    const field = page.driver.interception?.editedField
    if (!/^(https?|about|blob|data):$/.test(link.protocol)) {
      // mailto: and the like would start another program in front of the user.
      event.preventDefault()
      notifyBlocked(page, 'link', link.href)
    } else if (byChord || opensWindow(target)) {
      const what = link.relList.contains('opener') ? 'popup' : 'link'
      if (catchAddress(page, link.href) || !mayProceed(page, what, link.href)) event.preventDefault()
    } else if (field !== undefined && page.driver.isAgentInput && replacesPage(link, target)) {
      event.preventDefault()
      notify({ kind: 'keptEdit', field })
    }
  })
}

/** Whether sending this form takes away a page that holds the user's text, and does not send that text. */
function leavesDraft(page: GuardsContext, form: HTMLFormElement, target: string): boolean {
  if (!/^(_self|_top|_parent)?$/i.test(target)) return false
  const drafts = editedFields(page)
  // Then the text is in another frame, which may be this form's editor.
  if (drafts.length === 0) return window === top && !contains(form, 'iframe')
  return !drafts.some((draft) => isWithin(draft, form) || (isFormField(draft) && draft.form === form))
}

function onSubmit(page: GuardsContext, event: SubmitEvent): void {
  const form = event.target
  if (!(form instanceof HTMLFormElement) || !page.driver.interception) return
  lastly(page, event, () => {
    const setting = (name: string): string | null =>
      (event.submitter && attribute(event.submitter, `form${name}`)) ?? attribute(form, name)
    const field = page.driver.interception?.editedField
    if (opensWindow(setting('target') ?? baseTarget())) {
      const isCaught = event.submitter
        ? catchForm(page, event.submitter, 'formtarget')
        : catchForm(page, form, 'target')
      if (!isCaught && !mayProceed(page, 'popup', absolute(setting('action') ?? ''))) event.preventDefault()
    } else if (
      field !== undefined &&
      page.driver.isAgentInput &&
      setting('method') !== 'dialog' &&
      leavesDraft(page, form, setting('target') ?? baseTarget())
    ) {
      event.preventDefault()
      notify({ kind: 'keptEdit', field })
    }
  })
}

/** The browser's own menu would open in front of the user. */
function onContextMenu(page: GuardsContext, event: Event): void {
  if (page.driver.isAgentInput) lastly(page, event, () => event.preventDefault())
}

function onNavigate(page: GuardsContext, event: NavigateEvent): void {
  const { url } = event.destination
  const isFile = event.downloadRequest !== null || url.startsWith('blob:')
  if (isFile && catchAddress(page, url, event.downloadRequest ?? '')) event.preventDefault()
  else if (event.downloadRequest !== null && !mayProceed(page, 'download', url)) event.preventDefault()
  if (!event.formData || !page.driver.blocksWrites) return
  event.preventDefault()
  notify({ kind: 'keptForm', url: page.redactor.cut(url, NOTICE_CHARS) })
}

export function installInterception(page: GuardsContext): void {
  const { scope } = page
  for (const type of ['click', 'auxclick']) scope.listen(window, type, (event: MouseEvent) => onClick(page, event))
  scope.listen(window, 'submit', (event: SubmitEvent) => onSubmit(page, event))
  scope.listen(window, 'contextmenu', (event) => onContextMenu(page, event))
  if (window.navigation) scope.listen(navigation, 'navigate', (event: NavigateEvent) => onNavigate(page, event), {})
  const onOpen = (what: 'popup' | 'link', detail: string): boolean => {
    const [target = '', url = ''] = detail.split('\n')
    const address = url ? absolute(url) : 'about:blank'
    return !opensWindow(target || '_blank') || (!catchAddress(page, address) && mayProceed(page, what, address))
  }
  page.probe.onElement(
    'submitting',
    (form) => opensWindow(attribute(form, 'target') ?? '') && catchForm(page, form, 'target'),
  )
  page.probe.on('open', (detail) => onOpen('popup', detail))
  page.probe.on('link', (detail) => onOpen('link', detail))
  page.probe.on('ownWindow', () => !page.driver.interception)
  page.probe.answer('save', (name) => mayProceed(page, 'download', name))
  page.probe.answer('float', () => mayFloat(page))
}
