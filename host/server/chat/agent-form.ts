import type { ModelForm, ServerForm } from '../../../protocol/agent-setup.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { maskAddress, type Settings } from '../../../protocol/settings.ts'
import { MASK } from '../../../protocol/text.ts'
import { parseWebUrl } from '../../../protocol/urls.ts'
import { addressOf, defaultAddress, type ModelSettings, type ServerSettings } from './models/address.ts'

function editedIn({ agents }: Settings, { editedId }: ServerForm): ModelSettings | undefined {
  if (editedId === undefined) return undefined
  const edited = Object.hasOwn(agents, editedId) ? agents[editedId] : undefined
  if (edited && 'model' in edited) return edited
  throw new ToolError('INVALID_ARGUMENT', 'That model is no longer in the settings. Add it again.')
}

function baseUrlOf({ provider, address }: ServerForm): string | undefined {
  const typed = address.trim()
  if (typed.includes(MASK))
    throw new ToolError('INVALID_ARGUMENT', `A part of the address is hidden as ${MASK}. Enter the whole address.`)
  if (typed) return parseWebUrl(typed).href
  if (defaultAddress(provider)) return undefined
  throw new ToolError('INVALID_ARGUMENT', "Enter the server's address, such as http://localhost:1234/v1.")
}

/** A stored key goes only where it has gone before, or a panel could have it sent anywhere. */
export function serverFrom(form: ServerForm, settings: Settings): ServerSettings {
  const edited = editedIn(settings, form)
  const isSameServer =
    edited !== undefined &&
    addressOf(edited).provider === form.provider &&
    (edited.baseUrl ? maskAddress(edited.baseUrl) : '') === form.address.trim()
  const [baseUrl, storedKey] = isSameServer ? [edited.baseUrl, edited.apiKey] : [baseUrlOf(form)]
  return { provider: form.provider, baseUrl, apiKey: form.key.trim() || storedKey }
}

export function modelFrom(form: ModelForm, settings: Settings): ModelSettings {
  const model = form.model.trim()
  if (!model) throw new ToolError('INVALID_ARGUMENT', 'Pick a model, or type its name.')
  const contextTokens = editedIn(settings, form)?.contextTokens
  return { ...serverFrom(form, settings), model, vision: form.vision, contextTokens }
}

/** `taken` includes removed agents that chats still name, or those chats would go to another server unasked. */
export function freeIdFor({ provider }: ServerForm, taken: string[]): string {
  let id: string = provider
  for (let number = 2; taken.includes(id); number++) id = `${provider}-${number}`
  return id
}
