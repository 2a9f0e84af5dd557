import { ToolError } from '../../../../protocol/errors.ts'
import { Redactor } from '../../../../protocol/redact.ts'
import type { ModelSettings, ServerSettings } from '../models/address.ts'
import { listModels } from '../models/catalog.ts'
import { explainFailure } from '../models/failures.ts'
import type { NetworkSettings } from '../models/network.ts'
import { refusalOf } from '../models/refusal.ts'
import { ModelServer } from '../models/server.ts'
import { Endpoint, RequestFailure } from './endpoint.ts'

const TEST_MESSAGE = 'This is a test of the connection. Answer with the one word OK, and call no tool.'

/** Asks for the list of models, which costs no tokens. */
export async function tryListing(
  settings: ServerSettings,
  network: NetworkSettings,
  signal: AbortSignal,
): Promise<string[]> {
  const server = new ModelServer(settings, network)
  return listModels(server, signal).catch((error: unknown) => {
    const refusal = refusalOf(error)
    const occasion = { address: server.address, redactor: new Redactor(), isSetUp: true }
    throw new RequestFailure(explainFailure(refusal, occasion), refusal)
  })
}

/** The request has all the tools, so a model that can call none fails here and not in the first chat. */
export async function tryModel(settings: ModelSettings, network: NetworkSettings, signal: AbortSignal): Promise<void> {
  const endpoint = new Endpoint(new ModelServer(settings, network), settings, { retries: 0, isSetUp: true })
  const listener = { signal, redactor: new Redactor(), write: () => {}, show: () => {} }
  const { parts } = await endpoint.complete([{ role: 'user', content: TEST_MESSAGE }], listener)
  if (parts.length === 0) throw new ToolError('NOT_CONNECTED', `${settings.model} gave an empty answer. Pick another.`)
}
