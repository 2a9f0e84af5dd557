import { type Signal, signal } from '@preact/signals'
import type { z } from 'zod'
import { messageOf } from '../../../protocol/errors.ts'
import type { WORKER_METHODS } from '../../../protocol/panel-link.ts'
import type { WorkerLink } from './worker-link.ts'

type Methods = typeof WORKER_METHODS
type Answer<Name extends keyof Methods> = Methods[Name] extends { result: z.ZodType }
  ? z.infer<Methods[Name]['result']>
  : undefined

export type Commands = {
  /** Does what the user asked for. A refusal is shown to them, and gives undefined. */
  command<Name extends keyof Methods>(
    name: Name,
    params: z.infer<Methods[Name]['params']>,
  ): Promise<Answer<Name> | undefined>
  /** Why the user's last command was refused. */
  refusal: Signal<string | undefined>
  /** Sets `refusal`, or clears it. */
  refuse(reason: string | undefined): undefined
}

export function createCommands(worker: WorkerLink): Commands {
  const refusal = signal<string>()
  const refuse: Commands['refuse'] = (reason) => {
    refusal.value = reason
  }
  const command: Commands['command'] = (name, params) => {
    refuse(undefined)
    return worker.peer.value.request(name, params).catch((error: unknown) => refuse(messageOf(error)))
  }
  return { command, refusal, refuse }
}
