import type { AgentChoice } from '../../protocol/chat.ts'
import { ToolError } from '../../protocol/errors.ts'
import type { Settings } from '../../protocol/settings.ts'
import type { Home } from '../home.ts'
import type { AgentSurroundings, ChatAgent } from './agent.ts'

export type AgentSettings = Settings['agents'][string]
export type KnownAgent = AgentChoice & { settings: AgentSettings }

/** The agents that the panel may pick from. Their settings, keys included, never leave the host. */
export async function knownAgents(_home: Home, { agents }: Settings): Promise<KnownAgent[]> {
  return Object.entries(agents).map(([id, settings]) => ({ id, label: id, isDetected: false, settings }))
}

/** Each kind's library is loaded only when that kind is used, which keeps the host small. */
export async function createAgent(settings: AgentSettings, surroundings: AgentSurroundings): Promise<ChatAgent> {
  if ('command' in settings) {
    throw new ToolError('INTERNAL', 'ACP agents cannot be started.')
  }

  const { ModelAgent } = await import('./loop/model-agent.ts')
  return new ModelAgent(settings, surroundings.conversation)
}
