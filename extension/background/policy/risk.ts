import type { Stakes } from '../../../protocol/page-api.ts'
import { Phrases, wordsOf } from './phrases.ts'
import * as WORDS from './risk-words.ts'

// A heuristic. It goes by what a control, its form and its dialog say of themselves.

/** `unknown`: something is at stake, as when a form is posted, and nothing says what. */
export type Risk = WORDS.Purpose | 'unknown'

/**
 * How a control is used. `chord` is Enter with Ctrl or Meta, and `key` is a key that has no gesture of its own. `choose`
 * ticks a box or picks an option.
 */
export type Gesture = 'click' | 'enter' | 'chord' | 'space' | 'delete' | 'key' | 'choose' | 'drag'

type Lexicon = [WORDS.Purpose, Phrases][]

const SHORT_NAME_WORDS = 4
/** A longer name is content, such as a headline or a row that can be clicked. */
const LONGEST_NAME = { words: 10, chars: 80 }
/** A longer dialog is a page of its own, whose text says little about any one button. */
const QUESTION_CHARS = 400
/** What a name quotes is the thing that it acts on. */
const QUOTED = /"[^"]*"|[“„«][^“”»]*[“”»]/g
/** A link that carries a token may act at once. A nonce has no other use, where a token may be for the next page. */
const TOKEN = /[?&][^=&]*(nonce|token|csrf)[^=&]*=/i
const NONCE = /[?&](_\w*nonce|[^=&]*csrf[^=&]*)=/i

function lexiconOf(lists: Partial<Record<WORDS.Purpose, string>>): Lexicon {
  return (Object.entries(lists) as [WORDS.Purpose, string][]).map(([purpose, list]) => [purpose, new Phrases(list)])
}

const VERBS = lexiconOf(WORDS.VERBS)
const OPENING_VERBS = lexiconOf(WORDS.OPENING_VERBS)
const TOPICS = lexiconOf(WORDS.TOPICS)
const ICONS = lexiconOf(WORDS.ICONS)
const ASSENTS = new Phrases(WORDS.ASSENTS)
const CHATS = new Phrases(WORDS.CHATS)
const DOUBTS = new Phrases(WORDS.DOUBTS)
const REPLIES = new Phrases(WORDS.REPLIES)
const REFUSALS = new Phrases(WORDS.REFUSALS)
const HARMLESS = new Phrases(WORDS.HARMLESS)
const TRIFLES = new Phrases(WORDS.TRIFLES)

function purposeIn(text: string, ...lexicons: Lexicon[]): WORDS.Purpose | undefined {
  const words = wordsOf(text)
  return lexicons.flat().find(([, phrases]) => phrases.isIn(words))?.[0]
}

function isShort(words: string): boolean {
  return words.split(' ').length <= SHORT_NAME_WORDS
}

/** What a control's name says that it does. */
function purposeOfName(name: string, openingVerbs: Lexicon = OPENING_VERBS): WORDS.Purpose | undefined {
  const words = wordsOf(name.replace(QUOTED, ' ')) || wordsOf(name)
  if (words.length > LONGEST_NAME.chars || words.split(' ').length > LONGEST_NAME.words) return undefined
  const rest = HARMLESS.without(words)
  const said = rest.join(' ')
  const opens = (verbs: Phrases): boolean => isShort(words) && verbs.starts(words) && verbs.starts(said)
  const purpose = purposeIn(said, VERBS) ?? openingVerbs.find(([, verbs]) => opens(verbs))?.[0]
  // "Remove filter" and "Submit search" are harmless. "Delete login" and "Send login link" are not.
  if (purpose === 'delete' && isShort(words) && TRIFLES.isIn(words)) return undefined
  return purpose === 'send' && rest.length === 1 && HARMLESS.isIn(words) ? undefined : purpose
}

/** "Sign in with Google" is harmless. "Save and preview" is more than a preview. */
function isHarmless(name: string): boolean {
  const words = wordsOf(name)
  const rest = HARMLESS.without(words)
  return HARMLESS.isIn(words) && !(rest.length > 1 && ASSENTS.starts(rest.join(' ')))
}

/** What merely loading an address may do. Only one that carries a token can act at once. */
export function riskOfAddress(href: string): Risk | undefined {
  if (!TOKEN.test(href)) return undefined
  return purposeIn(href.replace(/^\w+:\/\/[^/]*/, ''), VERBS) ?? (NONCE.test(href) ? 'unknown' : undefined)
}

function riskOfLink({ name, hints, isNameless, href = '' }: Stakes): Risk | undefined {
  const byIcon = isNameless ? purposeIn(`${name} ${hints}`, VERBS, ICONS) : undefined
  if (TOKEN.test(href)) return byIcon ?? purposeOfName(name) ?? riskOfAddress(href)
  // Most links only lead to the page with the button, or are titles, such as "Order 12" and "Refund: red tea".
  const purpose = byIcon ?? (/: \p{L}/u.test(name) ? undefined : purposeOfName(name, []))
  return purpose && ['delete', 'pay', 'buy'].includes(purpose) && isShort(wordsOf(name)) ? purpose : undefined
}

/** For a look-only site, where a link that says "Buy" leads to a page like any other. */
export function mayLinkAct(stakes: Stakes): boolean {
  const risk = riskOfLink(stakes)
  return risk === 'delete' || (risk !== undefined && TOKEN.test(stakes.href ?? ''))
}

function riskOfDialog({ dialog }: Stakes): Risk | undefined {
  if (!dialog) return undefined
  const question = dialog.text.length <= QUESTION_CHARS ? dialog.text : ''
  const purpose = purposeIn(dialog.title, VERBS, TOPICS) ?? purposeIn(question, VERBS, TOPICS)
  return purpose ?? (DOUBTS.isIn(wordsOf(question)) ? 'unknown' : undefined)
}

/** For a button, or for Enter in a field, which is judged as the button that it stands for. */
function riskOfPress(stakes: Stakes, { name, hints }: Pick<Stakes, 'name' | 'hints'>): Risk | undefined {
  const { form, takes, dialog } = stakes
  const words = wordsOf(name)
  // In a row of orders or bookings, Cancel is no way out.
  if (REFUSALS.isAllOf(words)) return form?.isSent && form.posts && stakes.row && !dialog ? 'unknown' : undefined
  const isSignIn =
    takes.includes('password') && !takes.includes('newPassword') && HARMLESS.isIn(wordsOf(form?.about ?? ''))
  const isSearch = form !== undefined && takes.join() === 'search' && (!form.posts || stakes.values.length <= 1)
  const named = purposeOfName(name) ?? purposeIn(hints, VERBS, ICONS)
  // "Submit" is what any form's button may say.
  if (named) return named === 'send' && (isSignIn || isSearch) ? undefined : named
  if (isHarmless(name)) return undefined
  if (takes.includes('message') && isShort(words) && REPLIES.isIn(words)) return 'send'
  const commits = form?.isSent === true || ASSENTS.starts(words)
  if (!commits) return dialog && dialog.text.length <= QUESTION_CHARS ? riskOfDialog(stakes) : undefined
  if (takes.includes('card')) return 'pay'
  if (takes.includes('newPassword')) return 'access'
  const around = riskOfDialog(stakes) ?? (isSignIn || isSearch ? undefined : purposeIn(form?.about ?? '', VERBS))
  // Beside a submit button, "Add a table" only edits the form.
  const sendsForm = form?.posts && (form.isSent || !form.hasSubmit || ASSENTS.isAllOf(words))
  return around ?? (sendsForm && !isSignIn && !isSearch ? 'unknown' : undefined)
}

/** A box or a list acts at once, unless its form has a button for that. */
function riskOfChoice({ name, form }: Stakes, choices: string[]): Risk | undefined {
  if (form?.hasSubmit || HARMLESS.isIn(wordsOf(name))) return undefined
  const isAboutAccess = [name, ...choices].some((text) => purposeIn(text, TOPICS) === 'access')
  return [...choices, name].map((text) => purposeOfName(text)).find(Boolean) ?? (isAboutAccess ? 'access' : undefined)
}

function riskOfEnter(stakes: Stakes, gesture: Gesture): Risk | undefined {
  const { kind, name, form, button = { name: '', hints: '' }, takes } = stakes
  const isMessage = REPLIES.isIn(wordsOf(name))
  if (kind === 'text' && gesture === 'chord') return riskOfPress(stakes, button) ?? 'send'
  // In a chat's box, Enter sends. In any other text, as that of a plain form, it begins a line.
  if (kind === 'text' && form?.posts && form.hasSubmit && !CHATS.isIn(wordsOf(`${name} ${form.about}`)))
    return undefined
  if (kind === 'text')
    return isMessage || purposeIn(`${button.name} ${button.hints}`, VERBS, ICONS) === 'send' ? 'send' : undefined
  const isSearch = !form && (takes.includes('search') || HARMLESS.isIn(wordsOf(name)))
  if (isSearch || (!form?.hasSubmit && HARMLESS.isIn(wordsOf(name)))) return undefined
  return riskOfPress({ ...stakes, form: form && { ...form, isSent: true } }, button) ?? (isMessage ? 'send' : undefined)
}

/** What a step may do that the user should be asked about. `choices` are the options that it would pick. */
export function riskOf(stakes: Stakes, gesture: Gesture, choices: string[] = []): Risk | undefined {
  const { kind, name, hints, isNameless, reachable } = stakes
  if (gesture === 'key') return reachable && riskOfChoice(stakes, reachable)
  const isField = kind === 'line' || kind === 'text'
  const isEnter = gesture === 'enter' || gesture === 'chord'
  if (gesture === 'delete') return isField ? undefined : 'delete'
  if (gesture === 'drag') return purposeOfName(name) ?? (isNameless ? purposeIn(hints, VERBS, ICONS) : undefined)
  if (isEnter && (isField || (stakes.form && (kind === 'toggle' || kind === 'choice'))))
    return riskOfEnter(stakes, gesture)
  if (kind === 'toggle' || gesture === 'choose')
    return isField && choices.length === 0 ? undefined : riskOfChoice(stakes, choices)
  if (kind === 'link') return gesture === 'space' ? undefined : riskOfLink(stakes)
  if (kind === 'button') return riskOfPress(stakes, { name, hints: isNameless ? hints : '' })
  // A page may take a chord for Send wherever the focus is.
  return gesture === 'chord' ? 'send' : undefined
}
