import { describeError, ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import type {
  PageAnswer,
  PageMethod,
  PageOutcome,
  PageParams,
  PageReply,
  PageRequest,
  PageTrip,
} from '../../protocol/page-api.ts'
import { clip } from '../../protocol/text.ts'
import { beginAction, nextFrame, nextMutation, startObserving, stopObserving, untilDrawn } from './activity.ts'
import { aim, centre, reveal } from './aim.ts'
import { changes } from './changes.ts'
import { findLeftover, findOption, planChoice, readChoice, scrollOptions, searchOptions } from './choices.ts'
import { clickVerdict, dropClickGuard, guardClick, installClickGuard, pointerIsAt } from './click-guard.ts'
import { beginInput, endInput, handBack, isAgentInput, notify, userEdits, watchInput } from './driver.ts'
import { fillField, pasteIntoEditor, planFill, readValue } from './fill.ts'
import { focus, focused } from './focus.ts'
import { removeForeignFrames } from './foreign-frames.ts'
import {
  announceToParent,
  checkFrame,
  frameIsVisible,
  frameUnder,
  keyOfChild,
  liftPoint,
  listenForChildren,
  revealFrame,
} from './frames.ts'
import { locate } from './held.ts'
import { installInterception } from './intercept.ts'
import { cameLate, endLatenessWatch, installLateInputGuard, watchLateness } from './late-input.ts'
import { tieLifeline, untieLifeline } from './lifeline.ts'
import { markdown } from './markdown.ts'
import { mark, unmark } from './marker.ts'
import { forgetMemos } from './memo.ts'
import { shutOpenPicker } from './native-pickers.ts'
import { chooseNative, matchNative } from './native-select.ts'
import { isShown, observe } from './observe.ts'
import { connectProbe } from './probe-link.ts'
import { refCounter } from './refs.ts'
import { scroll, scrolled } from './scroll.ts'
import { heldSecrets } from './secrets.ts'
import { forgetAnswers, settle, watchAnswers } from './settle.ts'
import { addFilePiece, giveFiles, holdChooser, planUpload } from './upload.ts'
import { view, viewport } from './view.ts'

type Returned<Name extends PageMethod> =
  PageAnswer<Name> extends null ? unknown : PageAnswer<Name> | Promise<PageAnswer<Name>>
type Methods = { [Name in PageMethod]: (params: PageParams<Name>, request: PageRequest) => Returned<Name> }

const token = crypto.getRandomValues(new Uint32Array(2)).join('-')
let channel = ''
let listeningIn: Element | null | undefined

function hello(params: PageParams<'hello'>): PageAnswer<'hello'> {
  if (channel !== params.channel) listeningIn = undefined
  channel = params.channel
  listen(params.loadedUnwatched)
  if (window === top) tieLifeline(onWorkerGone)
  return { token }
}

function finishInput(): void {
  dropClickGuard()
  shutOpenPicker()
  endLatenessWatch()
  endInput()
}

function onWorkerGone(): void {
  if (isAgentInput()) finishInput()
  notify({ kind: 'wake' })
}

/** document.open() removes every listener on the window, ours too, and leaves a new root element. */
function listen(loadedUnwatched: boolean): void {
  if (listeningIn === document.documentElement) return
  listeningIn = document.documentElement
  connectProbe(channel)
  installLateInputGuard()
  installClickGuard()
  watchInput(loadedUnwatched)
  installInterception()
  listenForChildren()
  watchAnswers()
}

const METHODS: Methods = {
  hello,
  about: () => ({
    url: location.href,
    viewport: viewport(),
    pixelRatio: devicePixelRatio,
  }),
  beginInput: (interception, { notAfter }) => {
    beginAction()
    forgetAnswers()
    beginInput(interception, notAfter)
  },
  endInput: finishInput,
  handBack,
  release: () => {
    handBack()
    stopObserving()
    untieLifeline()
  },
  view,
  changes,
  observe,
  markdown,
  isShown,
  nextMutation,
  nextFrame,
  untilDrawn,
  settle,
  userEdits,
  removeForeignFrames,
  locate,
  aim,
  guardClick,
  guardKeys: (_, { notAfter }) => watchLateness('keyboard', notAfter),
  cameLate,
  pointerIsAt,
  clickVerdict,
  centre,
  reveal,
  scroll,
  scrolled,
  focus,
  focused,
  mark,
  unmark,
  back: () => history.back(),
  forward: () => history.forward(),
  guardPoint: (_params, { notAfter }) => watchLateness('mouse', notAfter),
  focusWindow: () => window.focus(),
  matchNative,
  planFill,
  fillField,
  pasteIntoEditor,
  readValue,
  planChoice,
  chooseNative,
  findOption,
  findLeftover,
  searchOptions,
  scrollOptions,
  readChoice,
  addFilePiece,
  planUpload,
  giveFiles,
  announceToParent,
  keyOfChild,
  frameIsVisible,
  liftPoint,
  frameUnder,
  revealFrame,
  checkFrame,
}

async function answer(request: PageRequest, trip: PageTrip): Promise<PageOutcome> {
  try {
    if (request.method !== 'hello' && trip.token !== token)
      throw new ToolError('STALE_FRAME', 'The document was replaced.')
    if (Date.now() > request.notAfter) throw new ToolError('TIMEOUT', 'The page was busy until after the deadline.')
    refCounter.next = Math.max(refCounter.next, trip.nextRef)
    forgetMemos()
    if (request.method !== 'hello') {
      listen(false)
      startObserving()
    }
    const method = METHODS[request.method] as (params: unknown, request: PageRequest) => unknown
    return { value: (await method(request.params, request)) ?? null }
  } catch (error) {
    return { error: describeError(error) }
  } finally {
    forgetMemos()
  }
}

async function call(json: string): Promise<string> {
  const trip: PageTrip = JSON.parse(json)
  const outcomes: PageOutcome[] = []
  for (const request of trip.requests) if (!outcomes.at(-1)?.error) outcomes.push(await answer(request, trip))
  const whereabouts = { url: clip(location.href, LIMITS.urlChars), title: clip(document.title, LIMITS.titleChars) }
  return JSON.stringify({
    outcomes,
    // Reading this throws in a sandboxed frame.
    workerOrigin: origin !== 'null' && navigator.serviceWorker?.controller ? origin : undefined,
    ...whereabouts,
    nextRef: refCounter.next,
    secrets: heldSecrets(),
  } satisfies PageReply)
}

// This global lives in the extension's own world, out of the page's sight. A second injection keeps the first.
// Both ways it is JSON: Chrome's own copying is several times slower, drops nulls and mangles lone surrogates.
if (!Object.hasOwn(globalThis, 'tabreinsPage')) {
  Object.defineProperty(globalThis, 'tabreinsPage', { value: { call, holdChooser } })
}
