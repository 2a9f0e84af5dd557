import { z } from 'zod'
import { tabInfoSchema } from './result.ts'

export const PANEL_PORT: string = 'panel'

export const GROUP_COLORS = ['blue', 'green', 'purple', 'orange', 'cyan', 'pink', 'yellow', 'red'] as const

export const connectionSchema = z.object({
  state: z.enum(['connecting', 'connected', 'missing', 'lost']),
  /** Chrome's or the host's own words for what went wrong. */
  detail: z.string().optional(),
})
export type Connection = z.infer<typeof connectionSchema>

export const panelStateSchema = z.object({
  connection: connectionSchema,
  conversations: z.array(
    z.object({ id: z.string(), label: z.string(), color: z.enum(GROUP_COLORS), tabs: z.array(tabInfoSchema) }),
  ),
})
export type PanelState = z.infer<typeof panelStateSchema>

/** What the service worker tells the panel: the whole state, on connecting and after every change. */
export const PANEL_METHODS = { state: { params: panelStateSchema } }

/** What the panel asks of the service worker. */
export const WORKER_METHODS = { reconnect: { params: z.null() } }
