import { z } from 'zod'
import { ToolError } from '../../../protocol/errors.ts'
import { setSetting } from '../../settings/edit-settings.ts'

const ANSWER_MS = 3_000
const tagsSchema = z.object({ models: z.array(z.object({ name: z.string() })) })

/** Always on this machine. Only the port is taken from OLLAMA_HOST. */
function origin(): string {
  return `http://127.0.0.1:${/:(\d+)\/?$/.exec(process.env.OLLAMA_HOST ?? '')?.[1] ?? 11434}`
}

export async function findOllama(): Promise<string[]> {
  try {
    const response = await fetch(`${origin()}/api/tags`, { signal: AbortSignal.timeout(ANSWER_MS), redirect: 'error' })
    return tagsSchema.parse(await response.json()).models.map(({ name }) => name)
  } catch {
    throw new ToolError(
      'NOT_CONNECTED',
      `No Ollama answers at ${origin()}. Start it with \`ollama serve\`, and look again.`,
    )
  }
}

export async function addOllama(settingsFile: string, model: string): Promise<{ agentId: string }> {
  if (!(await findOllama()).includes(model))
    throw new ToolError('INVALID_ARGUMENT', 'Ollama no longer has that model. Look again.')
  // A dot would be taken for a step in the setting's key.
  const agentId = model.replaceAll('.', '-')
  await setSetting(settingsFile, `agents.${agentId}`, [JSON.stringify({ baseUrl: `${origin()}/v1`, model })])
  return { agentId }
}
