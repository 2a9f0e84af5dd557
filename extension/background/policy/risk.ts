import type { Stakes } from '../../../protocol/page-api.ts'
import { Phrases, wordsOf } from './phrases.ts'
import * as WORDS from './risk-words.ts'

// A heuristic. It goes by what a control, its form and its dialog say of themselves.

/** `unknown`: a form is posted, and nothing says what for. */
export type Risk = WORDS.Purpose | 'unknown'

/** How a control is used. `chord` is Enter with Ctrl or Meta, and `choose` ticks a box or picks an option. */
export type Gesture = 'click' | 'enter' | 'chord' | 'space' | 'delete' | 'choose' | 'drag'

type Lexicon = [WORDS.Purpose, Phrases][]

const SHORT_NAME_WORDS = 4
/** A longer name is content, such as a headline or a row that can be clicked. */
const LONGEST_NAME = { words: 10, chars: 80 }
/** A longer dialog is a page of its own, whose text says little about any one button. */
const QUESTION_CHARS = 400
/** A link that carries one of these acts at once. */
const TOKEN = /[?&][^=&]*(nonce|token|csrf)[^=&]*=/i

function lexiconOf(lists: Partial<Record<WORDS.Purpose, string>>): Lexicon {
  return (Object.entries(lists) as [WORDS.Purpose, string][]).map(([purpose, list]) => [purpose, new Phrases(list)])
}

const VERBS = lexiconOf(WORDS.VERBS)
const OPENING_VERBS = lexiconOf(WORDS.OPENING_VERBS)
const TOPICS = lexiconOf(WORDS.TOPICS)
const ICONS = lexiconOf(WORDS.ICONS)
const ASSENTS = new Phrases(WORDS.ASSENTS)
const REPLIES = new Phrases(WORDS.REPLIES)
const REFUSALS = new Phrases(WORDS.REFUSALS)
const HARMLESS = new Phrases(WORDS.HARMLESS)

function purposeIn(text: string, ...lexicons: Lexicon[]): WORDS.Purpose | undefined {
  const words = wordsOf(text)
  return lexicons.flat().find(([, phrases]) => phrases.isIn(words))?.[0]
}

function isShort(words: string): boolean {
  return words.split(' ').length <= SHORT_NAME_WORDS
}

/** What a control's name says that it does. */
function purposeOfName(name: string): WORDS.Purpose | undefined {
  const words = wordsOf(name)
  if (words.length > LONGEST_NAME.chars || words.split(' ').length > LONGEST_NAME.words) return undefined
  const purpose =
    purposeIn(words, VERBS) ?? OPENING_VERBS.find(([, verbs]) => isShort(words) && verbs.starts(words))?.[0]
  // "Remove filter" and "Submit search" are harmless. "Sign in and pay" is not.
  return purpose === 'pay' || !HARMLESS.isIn(words) || words.includes(' and ') ? purpose : undefined
}

function riskOfLink({ name, hints, isNameless, href = '' }: Stakes): Risk | undefined {
  const purpose = isNameless ? purposeIn(`${name} ${hints}`, VERBS, ICONS) : purposeOfName(name)
  if (TOKEN.test(href)) return purpose ?? purposeIn(href.replace(/^\w+:\/\/[^/]*/, ''), VERBS)
  // Most links only lead to the page with the button.
  return purpose && ['delete', 'pay', 'buy'].includes(purpose) && isShort(wordsOf(name)) ? purpose : undefined
}

function riskOfDialog({ dialog }: Stakes): Risk | undefined {
  if (!dialog) return undefined
  return (
    purposeIn(dialog.title, VERBS, TOPICS) ??
    purposeIn(dialog.text.length <= QUESTION_CHARS ? dialog.text : '', VERBS, TOPICS)
  )
}

/** For a button, or for Enter in a field, which is judged as the button that it stands for. */
function riskOfPress(stakes: Stakes, { name, hints }: Pick<Stakes, 'name' | 'hints'>): Risk | undefined {
  const { form, takes, dialog } = stakes
  const words = wordsOf(name)
  if (REFUSALS.isAllOf(words)) return undefined
  const isSignIn =
    takes.includes('password') && !takes.includes('newPassword') && HARMLESS.isIn(wordsOf(form?.about ?? ''))
  const isSearch = form !== undefined && takes.join() === 'search' && (!form.posts || stakes.values.length <= 1)
  const named = purposeOfName(name) ?? purposeIn(hints, VERBS, ICONS)
  // "Submit" is what any form's button may say.
  if (named) return named === 'send' && (isSignIn || isSearch) ? undefined : named
  if (HARMLESS.isIn(words)) return undefined
  if (takes.includes('message') && isShort(words) && REPLIES.isIn(words)) return 'send'
  const commits = form?.isSent === true || ASSENTS.starts(words)
  if (!commits) return dialog && dialog.text.length <= QUESTION_CHARS ? riskOfDialog(stakes) : undefined
  if (takes.includes('card')) return 'pay'
  if (takes.includes('newPassword')) return 'access'
  const around = riskOfDialog(stakes) ?? (isSignIn || isSearch ? undefined : purposeIn(form?.about ?? '', VERBS))
  return around ?? (form?.posts && !isSignIn && !isSearch ? 'unknown' : undefined)
}

/** A box or a list acts at once, unless its form has a button for that. */
function riskOfChoice({ name, form }: Stakes, choice: string): Risk | undefined {
  if (form?.hasSubmit || HARMLESS.isIn(wordsOf(name))) return undefined
  const isAboutAccess = purposeIn(`${name} ${choice}`, TOPICS) === 'access'
  return purposeOfName(choice) ?? purposeOfName(name) ?? (isAboutAccess ? 'access' : undefined)
}

function riskOfEnter(stakes: Stakes, gesture: Gesture): Risk | undefined {
  const { kind, name, form, button = { name: '', hints: '' }, takes } = stakes
  const isMessage = REPLIES.isIn(wordsOf(name))
  if (kind === 'text' && gesture === 'chord') return riskOfPress(stakes, button) ?? 'send'
  // In a chat's box, Enter sends. In any other text it begins a line.
  if (kind === 'text')
    return isMessage || purposeIn(`${button.name} ${button.hints}`, VERBS, ICONS) === 'send' ? 'send' : undefined
  const isSearch = !form && (takes.includes('search') || HARMLESS.isIn(wordsOf(name)))
  if (isSearch || (!form?.hasSubmit && HARMLESS.isIn(wordsOf(name)))) return undefined
  return riskOfPress({ ...stakes, form: form && { ...form, isSent: true } }, button) ?? (isMessage ? 'send' : undefined)
}

/** What a step may do that the user should be asked about. `choice` is the option that it would pick. */
export function riskOf(stakes: Stakes, gesture: Gesture, choice: string = ''): Risk | undefined {
  const { kind, name, hints, isNameless } = stakes
  const isField = kind === 'line' || kind === 'text'
  const isEnter = gesture === 'enter' || gesture === 'chord'
  if (gesture === 'delete') return isField ? undefined : 'delete'
  if (gesture === 'drag') return purposeOfName(name) ?? (isNameless ? purposeIn(hints, VERBS, ICONS) : undefined)
  if (isEnter && (isField || (stakes.form && (kind === 'toggle' || kind === 'choice'))))
    return riskOfEnter(stakes, gesture)
  if (kind === 'toggle' || gesture === 'choose') return isField && !choice ? undefined : riskOfChoice(stakes, choice)
  if (kind === 'link') return gesture === 'space' ? undefined : riskOfLink(stakes)
  if (kind === 'button') return riskOfPress(stakes, { name, hints: isNameless ? hints : '' })
  // With the focus on nothing, a page may take Enter for its dialog's first button, or a chord for Send.
  return gesture === 'chord' ? 'send' : undefined
}
