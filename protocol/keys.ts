import { ToolError } from './errors.ts'
import { clip } from './text.ts'
import type { Modifier } from './tools/fields.ts'

/** One key of a US keyboard, as DOM events describe it. `text` is what it inserts. */
export type Keystroke = { key: string; code: string; keyCode: number; text?: string; modifiers: Modifier[] }

export type ClipboardCommand = 'copy' | 'cut' | 'paste'

const NAMED_KEY_CODES: Record<string, number> = {
  Enter: 13,
  Tab: 9,
  Escape: 27,
  Backspace: 8,
  Delete: 46,
  Space: 32,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Home: 36,
  End: 35,
  PageUp: 33,
  PageDown: 34,
  Insert: 45,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Meta: 91,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
}
const NAMES = new Map(Object.keys(NAMED_KEY_CODES).map((name) => [name.toLowerCase(), name]))
export const MODIFIER_KEYS: Record<string, Modifier> = { Shift: 'shift', Control: 'ctrl', Alt: 'alt', Meta: 'meta' }

/** Unshifted and shifted character, code, key code. */
const SYMBOL_KEYS: [string, string, number][] = [
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
  ...[...')!@#$%^&*('].map((shifted, digit): [string, string, number] => [
    `${digit}${shifted}`,
    `Digit${digit}`,
    48 + digit,
  ]),
]

function namedKey(name: string, modifiers: Modifier[]): Keystroke {
  const keyCode = NAMED_KEY_CODES[name] ?? 0
  if (name === 'Space') return { key: ' ', code: name, keyCode, text: ' ', modifiers }
  if (name === 'Enter') return { key: name, code: name, keyCode, text: '\r', modifiers }
  const own = MODIFIER_KEYS[name]
  if (own) return { key: name, code: `${name}Left`, keyCode, modifiers: [...new Set([...modifiers, own])] }
  return { key: name, code: name, keyCode, modifiers }
}

/** The key that produces one character of typed text. */
export function characterKey(character: string, modifiers: Modifier[] = []): Keystroke {
  const name = { ' ': 'Space', '\n': 'Enter', '\t': 'Tab' }[character]
  if (name) return namedKey(name, modifiers)
  const shift = modifiers.includes('shift')
  if (/^[a-z]$/i.test(character)) {
    const upper = character.toUpperCase()
    const key = shift ? upper : character
    return { key, code: `Key${upper}`, keyCode: upper.charCodeAt(0), text: key, modifiers }
  }
  const [pair, code = '', keyCode = 0] = SYMBOL_KEYS.find(([characters]) => [...characters].includes(character)) ?? []
  const key = (shift && pair?.[1]) || character
  return { key, code, keyCode, text: key, modifiers }
}

export function graphemes(text: string): string[] {
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment)
}

/** Whether the browser of some system might use the clipboard for these keys. */
export function usesClipboard({ code, modifiers }: Keystroke): boolean {
  const command = modifiers.includes('ctrl') || modifiers.includes('meta')
  if (code === 'Insert') return command || modifiers.includes('shift')
  if (code === 'Delete') return modifiers.includes('shift') && !command
  return command && ['KeyC', 'KeyV', 'KeyX'].includes(code)
}

/** What the keys do with a clipboard. Ctrl and Meta both work, whatever the system. */
export function clipboardCommandOf(stroke: Keystroke): ClipboardCommand | undefined {
  const { code, modifiers } = stroke
  if (!usesClipboard(stroke) || modifiers.includes('alt')) return undefined
  if (code === 'KeyV') return 'paste'
  if (code === 'Delete') return 'cut'
  if (modifiers.includes('shift')) return code === 'Insert' ? 'paste' : undefined
  return code === 'KeyX' ? 'cut' : 'copy'
}

/** The keystroke for `press_key`. Throws for what is not one key. */
export function parseKey(key: string, modifiers: Modifier[]): Keystroke {
  const word = key.toLowerCase()
  const name = NAMES.get(word) ?? NAMES.get(`arrow${word}`)
  if (!name && (key.length > 16 || graphemes(key).length !== 1 || /[\p{Cc}\p{Cs}]/u.test(key))) {
    throw new ToolError(
      'UNKNOWN_KEY',
      `"${clip(key, 40)}" is not a key. Give one printable character or one of: ${[...NAMES.values()].join(', ')}. ` +
        'Use modifiers for a key combination, and type or fill for text.',
    )
  }
  const stroke = name ? namedKey(name, modifiers) : characterKey(key, modifiers)
  const isChord = modifiers.some((modifier) => modifier !== 'shift')
  return isChord ? { ...stroke, text: undefined } : stroke
}

/** The keystrokes of keys that go down one after another. A modifier key among them applies to those after it. */
export function parseChord(keys: string[], modifiers: Modifier[]): Keystroke[] {
  const strokes: Keystroke[] = []
  for (const key of keys) strokes.push(parseKey(key, strokes.at(-1)?.modifiers ?? modifiers))
  return strokes
}
