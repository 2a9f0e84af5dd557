import { notify } from '../link/notify.ts'
import type { GuardsContext } from './context.ts'

// Tells the worker of the prompts that the browser shows for the page, and of those that the probe has kept shut.

/** A request that the browser turns down without asking anyone has ended by then. */
const REFUSED_MS = 100

/** Whether the browser is left to ask the user. Only for a permission will it say. */
async function isAsked(what: string, unanswered: Set<string>): Promise<boolean> {
  const status = await navigator.permissions.query({ name: what as PermissionName }).catch(() => undefined)
  if (status) return status.state === 'prompt'
  await new Promise((resolve) => setTimeout(resolve, REFUSED_MS))
  return unanswered.has(what)
}

export function watchPrompts({ probe, driver }: GuardsContext): void {
  const unanswered = new Set<string>()
  probe.answer('agentsTurn', () => !driver.isAgentsTurn)
  probe.answer('usersTurn', () => driver.isAgentsTurn)
  probe.answer('keptShut', (what) => notify({ kind: 'prompt', what }))
  probe.answer('answered', (what) => void unanswered.delete(what))
  probe.answer('asks', async (what) => {
    unanswered.add(what)
    notify({ kind: 'expect', what: 'notice' })
    notify({ kind: 'prompt', what: (await isAsked(what, unanswered)) ? what : undefined })
  })
  probe.answer('pickFile', () => {
    const isServed = driver.isAgentInput && driver.interception?.fillsChooser === true
    if (!isServed) notify({ kind: 'prompt', what: 'file' })
    return isServed
  })
}
