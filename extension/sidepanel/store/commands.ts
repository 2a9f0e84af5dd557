import type { z } from 'zod'
import { messageOf } from '../../../protocol/errors.ts'
import type { WORKER_METHODS } from '../../../protocol/panel-link.ts'
import { Cell } from './cell.ts'
import { worker } from './worker-link.ts'

type Methods = typeof WORKER_METHODS
type Answer<Name extends keyof Methods> = Awaited<ReturnType<typeof worker.value.request<Name>>>

/** Why the user's last command was refused. */
export const refusal = new Cell<string | undefined>(undefined)

/** Does what the user asked for. A refusal is shown to them, and gives undefined. */
export async function command<Name extends keyof Methods>(
  name: Name,
  params: z.infer<Methods[Name]['params']>,
): Promise<Answer<Name> | undefined> {
  refusal.set(undefined)
  try {
    return await worker.value.request(name, params)
  } catch (error) {
    refusal.set(messageOf(error))
    return undefined
  }
}
