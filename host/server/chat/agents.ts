import type { AgentChoice } from '../../../protocol/agent-setup.ts'
import { maskAddress, type Settings } from '../../../protocol/settings.ts'
import type { Home } from '../../shared/home.ts'
import { searchPath } from '../../shared/setup-record.ts'
import { detectAgents, wellKnownAs } from './acp/detect.ts'
import type { AgentDeps, ChatAgent } from './agent.ts'
import { addressOf } from './models/address.ts'

type AgentSettings = Settings['agents'][string]
export type KnownAgent = Omit<AgentChoice, 'model'> & { settings: AgentSettings; network: Settings['chat'] }

/** The panel names an agent after its provider, which alone would not say enough. */
function labelOf(id: string, settings: AgentSettings): string {
  return 'model' in settings && id.replace(/-\d+$/, '') === settings.provider ? `${settings.model} (${id})` : id
}

/** The agents that the panel may pick from. Their settings, keys included, never leave the host. */
export async function knownAgents(home: Home, { agents, chat: network }: Settings): Promise<KnownAgent[]> {
  const configured = Object.entries(agents).map(([id, settings]) => ({ id, label: labelOf(id, settings), settings }))
  const taken = configured.flatMap(({ id, settings }) => [id, 'command' in settings && wellKnownAs(settings)?.id])
  const detected = (await detectAgents(await searchPath(home))).filter(({ id }) => !taken.includes(id))
  return [
    ...configured.map((agent) => ({ ...agent, isDetected: false, network })),
    ...detected.map((agent) => ({ ...agent, isDetected: true, network })),
  ]
}

/** What the panel is told of an agent. */
export function choiceOf({ id, label, isDetected, settings }: KnownAgent): AgentChoice {
  if (!('model' in settings)) return { id, label, isDetected }
  const { provider, key } = addressOf(settings)
  const { baseUrl, model, vision } = settings
  const address = baseUrl ? maskAddress(baseUrl) : ''
  return { id, label, isDetected, model: { provider, address, model, vision, hasKey: key !== '' } }
}

/** Each kind's library is loaded only when that kind is used, which keeps the host small. */
export async function createAgent({ settings, network }: KnownAgent, deps: AgentDeps): Promise<ChatAgent> {
  if ('command' in settings) {
    const { AcpAgent } = await import('./acp/acp-agent.ts')
    return new AcpAgent({ ...deps, settings, network })
  }

  const { ModelAgent } = await import('./loop/model-agent.ts')
  return new ModelAgent(settings, network, deps.conversation)
}
