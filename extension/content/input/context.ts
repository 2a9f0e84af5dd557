import type { GuardsContext } from '../guards/context.ts'
import type { Lifeline } from '../link/lifeline.ts'
import type { ReadContext } from '../read/context.ts'
import type { SecretCover } from '../secrets/cover.ts'
import type { Announcements } from '../settle/announcements.ts'
import type { SettleContext } from '../settle/settle.ts'
import type { Action } from './action.ts'
import type { Marker } from './marker.ts'
import type { PaintHold } from './paint-hold.ts'

/** The part of the session that it takes to aim and guard input. */
export type InputContext = ReadContext &
  GuardsContext &
  SettleContext & {
    readonly action: Action
    readonly announcements: Announcements
    readonly marker: Marker
    readonly paintHold: PaintHold
    readonly secretCover: SecretCover
    readonly lifeline: Lifeline
    /** The window behind each message with which a child frame has announced itself. */
    readonly announcedFrames: Map<string, MessageEventSource | null>
  }
