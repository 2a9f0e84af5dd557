import type { GUARD_METHODS } from '../../../protocol/page-methods/guards.ts'
import type { Handlers } from '../link/handlers.ts'
import type { PageClipboard } from './clipboard.ts'
import type { GuardsContext } from './context.ts'
import { removeForeignFrames } from './foreign-frames.ts'
import { handBack, userEdits } from './user-input.ts'

export const GUARD_HANDLERS: Handlers<GuardsContext & { clipboard: PageClipboard }, typeof GUARD_METHODS> = {
  handBack,
  takeOver: ({ driver }) => {
    driver.isAgentsTurn = true
  },
  expectChord: ({ clipboard }, chord) => clipboard.expectChord(chord),
  endChord: ({ clipboard }) => clipboard.endChord(),
  giveClip: ({ probe }, clip) => probe.ask('clip', JSON.stringify(clip)),
  holdFile: ({ heldFile }, params) => heldFile.hold(params),
  nextFilePiece: ({ heldFile }) => heldFile.nextPiece(),
  userEdits,
  removeForeignFrames,
}
