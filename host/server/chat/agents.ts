import type { AgentChoice } from '../../../protocol/chat.ts'
import type { Settings } from '../../../protocol/settings.ts'
import type { Home } from '../../shared/home.ts'
import { searchPath } from '../../shared/setup-record.ts'
import { detectAgents, wellKnownAs } from './acp/detect.ts'
import type { AgentDeps, ChatAgent } from './agent.ts'

export type AgentSettings = Settings['agents'][string]
export type KnownAgent = AgentChoice & { settings: AgentSettings }

/** The agents that the panel may pick from. Their settings, keys included, never leave the host. */
export async function knownAgents(home: Home, { agents }: Settings): Promise<KnownAgent[]> {
  const configured = Object.entries(agents).map(([id, settings]) => ({ id, label: id, isDetected: false, settings }))
  const taken = configured.flatMap(({ id, settings }) => [id, 'command' in settings && wellKnownAs(settings)?.id])
  const detected = (await detectAgents(await searchPath(home))).filter(({ id }) => !taken.includes(id))
  return [...configured, ...detected.map((agent) => ({ ...agent, isDetected: true }))]
}

/** Each kind's library is loaded only when that kind is used, which keeps the host small. */
export async function createAgent(settings: AgentSettings, deps: AgentDeps): Promise<ChatAgent> {
  if ('command' in settings) {
    const { AcpAgent } = await import('./acp/acp-agent.ts')
    return new AcpAgent(settings, deps)
  }

  const { ModelAgent } = await import('./loop/model-agent.ts')
  return new ModelAgent(settings, deps.conversation)
}
