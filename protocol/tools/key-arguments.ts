import { graphemes, parseChord } from '../keys.ts'
import type { Modifier } from './fields.ts'

/** The time that a call gets for each character that it types. */
export const CHARACTER_MS: number = 20
export const KEY_HELP: string = 'one character, or a name such as Enter, Tab or ArrowDown'

type Chord = { key?: string; modifiers?: Modifier[]; with?: string[] }

export function checkKey({ key, modifiers = [], with: others = [] }: Chord): undefined {
  if (key !== undefined) parseChord([...others, key], modifiers)
}

/** A single character that is typed may be a part of a password. */
export function isCommandKey({ key = '', modifiers = [] }: Chord): boolean {
  return graphemes(key).length > 1 || modifiers.some((name) => name !== 'shift')
}
