import type { Keystroke } from '../../../protocol/keys.ts'

// On macOS the system, and not the browser, turns these chords into editing commands. It never sees our keys, so each
// brings its command along. A model does not know the platform, so a chord with Ctrl means what it does elsewhere.

const COMMANDS: Record<string, string> = {
  'meta+a': 'selectAll',
  'ctrl+a': 'selectAll',
  'meta+z': 'undo',
  'ctrl+z': 'undo',
  'meta+shift+z': 'redo',
  'ctrl+shift+z': 'redo',
  'ctrl+y': 'redo',
  'meta+backspace': 'deleteToBeginningOfLine',
  'ctrl+backspace': 'deleteWordBackward',
  'alt+backspace': 'deleteWordBackward',
  'ctrl+delete': 'deleteWordForward',
  'alt+delete': 'deleteWordForward',
}
/** With Shift, each of these extends the selection. */
const MOVES: Record<string, string> = {
  'ctrl+home': 'moveToBeginningOfDocument',
  'ctrl+end': 'moveToEndOfDocument',
  'meta+arrowup': 'moveToBeginningOfDocument',
  'meta+arrowdown': 'moveToEndOfDocument',
  'meta+arrowleft': 'moveToBeginningOfLine',
  'meta+arrowright': 'moveToEndOfLine',
  'ctrl+arrowleft': 'moveWordLeft',
  'ctrl+arrowright': 'moveWordRight',
  'alt+arrowleft': 'moveWordLeft',
  'alt+arrowright': 'moveWordRight',
}

export function macCommandOf({ key, modifiers }: Pick<Keystroke, 'key' | 'modifiers'>): string | undefined {
  const held = (['ctrl', 'alt', 'meta'] as const).filter((name) => modifiers.includes(name)).join('+')
  const isShifted = modifiers.includes('shift') || key === 'Z'
  const move = MOVES[`${held}+${key.toLowerCase()}`]
  return move
    ? `${move}${isShifted ? 'AndModifySelection' : ''}`
    : COMMANDS[`${held}${isShifted ? '+shift' : ''}+${key.toLowerCase()}`]
}
