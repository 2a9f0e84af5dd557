import type { AgentChoice } from '../../../protocol/chat.ts'
import { Cell, useCell } from './cell.ts'
import { refusal } from './commands.ts'
import { panelState, settingsRevision, worker } from './worker-link.ts'

const REMEMBERED = 'agent.v1'
/** While there is no agent the user may be adding one to the file, and the worker is not told of that. */
const REREAD_MS = 1_000

/** Undefined until the host has answered. */
const agents = new Cell<AgentChoice[] | undefined>(undefined)
const pickedId = new Cell<string | undefined>(undefined)

function configured(): AgentChoice[] {
  return agents.value?.filter(({ isDetected }) => !isDetected) ?? []
}

/** An agent that was only detected is never started unless the user has picked it. */
function chosenAgent(): AgentChoice | undefined {
  const named = (wanted: string | null | undefined): AgentChoice | undefined =>
    agents.value?.find(({ id }) => id === wanted)
  const remembered = configured().length === 1 ? undefined : named(localStorage.getItem(REMEMBERED))
  return named(pickedId.value) ?? remembered ?? configured()[0]
}

export function pickAgent(id: string): void {
  localStorage.setItem(REMEMBERED, id)
  pickedId.set(id)
}

export async function rereadAgents(): Promise<void> {
  const known = await worker.value.request('agents', null).catch(() => agents.value)
  if (JSON.stringify(known) !== JSON.stringify(agents.value)) agents.set(known)
}

export function followAgents(): void {
  let wasConnected = false
  panelState.listen(({ connection }) => {
    if (connection.state === 'connected' && !wasConnected) void rereadAgents()
    wasConnected = connection.state === 'connected'
  })
  settingsRevision.listen(rereadAgents)
  addEventListener('focusin', rereadAgents)
  setInterval(() => wasConnected && configured().length === 0 && rereadAgents(), REREAD_MS)
}

export function useAgents(): { all: AgentChoice[]; chosen?: AgentChoice; isLacking: boolean } {
  const all = useCell(agents)
  useCell(pickedId)
  const chosen = chosenAgent()
  return { all: all ?? [], chosen, isLacking: all !== undefined && !chosen }
}

/** The ID of the agent that answers. If there is none, the user is told. */
export async function requireAgent(): Promise<string | undefined> {
  if (!chosenAgent()) await rereadAgents()
  const chosen = chosenAgent()
  if (chosen) return chosen.id
  if (!agents.value) refusal.set('The local host is not connected, so nothing was sent.')
  else if (agents.value?.length) refusal.set('Choose an agent under the message first.')
  else refusal.set('There is no agent to answer yet. Add one first: your message is kept.')
  return undefined
}
