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
import { forgetMemos } from './dom/memo.ts'
import { fillField, pasteIntoEditor, planFill, readValue } from './forms/fill.ts'
import { chooseNative, matchNative } from './forms/native-select.ts'
import {
  findLeftover,
  findOption,
  planChoice,
  readChoice,
  scrollOptions,
  searchOptions,
} from './forms/picker/choices.ts'
import { addFilePiece, giveFiles, holdChooser, planUpload } from './forms/upload.ts'
import { beginInput, endInput, handBack, isAgentInput, notify, userEdits, watchInput } from './guards/driver.ts'
import { removeForeignFrames } from './guards/foreign-frames.ts'
import { installInterception } from './guards/intercept.ts'
import { tieLifeline, untieLifeline } from './guards/lifeline.ts'
import { aim, centre, reveal } from './input/aim.ts'
import { clickVerdict, dropClickGuard, guardClick, installClickGuard, pointerIsAt } from './input/click-guard.ts'
import { focus, focused } from './input/focus.ts'
import {
  announceToParent,
  checkFrame,
  frameIsVisible,
  frameUnder,
  keyOfChild,
  liftPoint,
  listenForChildren,
  revealFrame,
} from './input/frames.ts'
import { cameLate, endLatenessWatch, installLateInputGuard, watchLateness } from './input/late-input.ts'
import { mark, unmark } from './input/marker.ts'
import { shutOpenPicker } from './input/native-pickers.ts'
import { scroll, scrolled } from './input/scroll.ts'
import { locate } from './locate/held.ts'
import { refCounter } from './locate/refs.ts'
import { changes } from './read/changes.ts'
import { markdown } from './read/markdown.ts'
import { isShown, observe } from './read/observe.ts'
import { view, viewport } from './read/view.ts'
import { classifySecret } from './semantics/common-words.ts'
import { heldSecrets } from './semantics/secrets.ts'
import { beginAction, nextFrame, nextMutation, startObserving, stopObserving, untilDrawn } from './settle/activity.ts'
import { connectProbe } from './settle/probe-link.ts'
import { forgetAnswers, settle, watchAnswers } from './settle/settle.ts'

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
  classifySecret: ({ text }) => classifySecret(text),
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
    secrets: heldSecrets().map(classifySecret),
  } satisfies PageReply)
}

// This global lives in the extension's own world, out of the page's sight. A second injection keeps the first.
// Both ways it is JSON: Chrome's own copying is several times slower, drops nulls and mangles lone surrogates.
if (!Object.hasOwn(globalThis, 'tabreinsPage')) {
  Object.defineProperty(globalThis, 'tabreinsPage', { value: { call, holdChooser } })
}
