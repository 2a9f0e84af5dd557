import { PROVIDERS } from '../../../../protocol/providers.ts'
import { Redactor } from '../../../../protocol/redact.ts'
import { foldSpace, MASK } from '../../../../protocol/text.ts'
import { isLoopbackHost } from '../../../../protocol/urls.ts'
import type { Address } from './address.ts'
import type { Refusal } from './refusal.ts'

const QUOTED_CHARS = 400
const SHORTEST_KEY = 8
const CALLED_A_KEY = /(?<=\bBearer |(?:key|provided)"?[:=] ?)\S+/gi

/** `model` is absent where none was asked. In the set-up form the fields are in sight, and there is no Retry. */
export type Occasion = { address: Address; model?: string; redactor: Redactor; isSetUp?: boolean }

/** Servers repeat a key that they dislike, whole or with its middle starred out. It may be in the address, too. */
function withoutKeys(text: string, { key, query }: Address): string {
  const inAddress = new Redactor(query.values())
  // A short key may be a word such as "none", so it is masked only where it is called a key.
  if (key.length < SHORTEST_KEY)
    return inAddress.redact(text).replace(CALLED_A_KEY, (word) => (key ? word.replace(key, MASK) : word))
  const [whole, ends] = [new Redactor([key], 1), new Redactor([key.slice(0, 8), key.slice(-4)], 1)]
  return inAddress.redact(whole.redact(text)).replace(/\S+/g, (word) => (ends.foundIn(word).length > 0 ? MASK : word))
}

export function serverName({ provider, root }: Address): string {
  return provider === 'compatible' ? root : PROVIDERS[provider].label
}

function adviceFor({ cause, waitMs }: Refusal, { address, model, isSetUp }: Occasion): string {
  const { provider, root, key } = address
  const server = serverName(address)
  const [where, again] = isSetUp ? ['', 'try again'] : [' under Agents', 'press Retry']
  switch (cause) {
    case 'unreachable':
      if (!isLoopbackHost(new URL(root).hostname))
        return `Cannot reach ${root}. Check the address and your connection, then ${again}. Behind a proxy, run \`tabreins config set chat.proxy URL\`.`
      return provider === 'ollama'
        ? `No Ollama answers at ${root}. Start it with \`ollama serve\`, then ${again}.`
        : `Cannot reach ${root}. Start the server, or correct its address${where}, then ${again}.`
    case 'certificate':
      return `The certificate of ${root} is not trusted. If your company has its own authority, run \`tabreins config set chat.caFile FILE\`.`
    case 'contextFull':
      return `The context of ${model} is full. Start a new conversation, or give the model a longer context (16,000 tokens at least).`
    case 'key':
      return `${server} ${key ? 'refused the key' : 'wants a key'}. Paste a valid one${where}, then ${again}.`
    case 'forbidden':
      return `${server} does not allow this request. If its message does not say why, check what the key${model ? ` may do, and that it may use ${model}` : ' may do'}.`
    case 'credit':
      return `Your account at ${server} has no credit left. Add some there, then ${again}.`
    case 'limited':
      return `${server} is limiting requests. Wait ${waitMs ? `${Math.ceil(waitMs / 1000)} s` : 'a moment'} and ${again}. If it goes on, check the account's quota.`
    case 'missing':
      if (!model) return `${server} has no list of models. Check its address, or type a model's name.`
      if (provider === 'ollama')
        return `Ollama has no model "${model}". Get it with \`ollama pull ${model}\`, then ${again}.`
      return root === PROVIDERS[provider].baseUrl
        ? `${server} has no model "${model}" that can answer this request. Pick another${where}.`
        : `${server} has no model "${model}", or no such API. Check the model and the address${where}. An address usually ends in /v1.`
    case 'redirect':
      return `${root} redirects elsewhere. Enter the final address${where}.`
    case 'refused':
      return `${server} refused the request.${model ? ` If its message does not say why, check that ${model} can call tools and takes images.` : ''}`
    case 'failed':
      return `${server} failed. Wait a moment and ${again}.`
    case 'brokeOff':
      return model
        ? `The answer from ${server} broke off or could not be read. To ask once more, ${again}.`
        : `${root} did not answer with a list of models. Check the address, which usually ends in /v1.`
  }
}

/** What went wrong and what to do about it, then the server's own words. It never holds the key. */
export function explainFailure(refusal: Refusal, occasion: Occasion): string {
  const status = (refusal.status ?? 0) >= 300 ? refusal.status : undefined
  const words = foldSpace(withoutKeys(refusal.words, occasion.address))
  const detail = [!words.startsWith(`${status}`) && status, occasion.redactor.clip(words, QUOTED_CHARS)].filter(Boolean)
  return adviceFor(refusal, occasion) + (detail.length > 0 ? ` (${detail.join(': ')})` : '')
}
