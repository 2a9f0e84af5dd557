import { z } from 'zod'
import { apiRoot, type ModelSettings, requestOptions } from './address.ts'

const ANSWER_MS = 3_000
const shownSchema = z.object({ capabilities: z.array(z.string()) })

/** From the settings, else from Ollama's description of the model. Unknown means no. */
export async function takesImages(settings: ModelSettings, signal: AbortSignal): Promise<boolean> {
  if (settings.vision !== undefined) return settings.vision
  const deadline = new AbortController()
  const timer = setTimeout(() => deadline.abort(), ANSWER_MS)
  try {
    const response = await fetch(`${apiRoot(settings).replace(/\/v1$/, '')}/api/show`, {
      ...requestOptions(settings),
      method: 'POST',
      body: JSON.stringify({ model: settings.model }),
      signal: AbortSignal.any([signal, deadline.signal]),
    })
    return shownSchema.parse(await response.json()).capabilities.includes('vision')
  } catch {
    return false
  } finally {
    clearTimeout(timer)
  }
}
