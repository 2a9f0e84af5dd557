import type { AuthMethod, RequestError, StopReason } from '@agentclientprotocol/sdk'
import { clip } from '../../../../protocol/text.ts'
import { type AcpSettings, wellKnownAs } from './detect.ts'
import type { Ending } from './supervisor-link.ts'

export const AUTH_REQUIRED: number = -32000

export const STOP_NOTICES: Partial<Record<StopReason, string>> = {
  max_tokens: 'The agent reached its limit of tokens. Ask it to go on, or start a new conversation.',
  max_turn_requests: 'The agent reached its limit of steps for one message. Ask it to go on.',
  refusal: 'The agent declined to go on with this.',
  cancelled: 'The agent cancelled its own work.',
}

export function describeEnding(ending: Ending, { command }: AcpSettings): string {
  if ('exit' in ending) return `The agent ended unexpectedly (${ending.exit}). Press Retry to start it again.`
  const name = `The agent's command "${clip(command, 200)}"`
  if (ending.startError !== 'ENOENT')
    return `${name} cannot be run (${ending.startError}). Check that it is a program, and that you may run it.`
  const fix = /\s/.test(command)
    ? 'Put the program alone in "command", and its arguments in "args".'
    : 'Install it and run `tabreins setup` again, which records your PATH, or give its absolute path in the settings.'
  return `${name} was not found. ${fix}`
}

export function describeSignIn(settings: AcpSettings, methods: AuthMethod[]): string {
  const { signIn: command, keyVariable = 'its key' } = wellKnownAs(settings) ?? {}
  const how = command ? `Run \`${command}\` in a terminal` : 'Sign in with its own program in a terminal'
  const offers = methods.map(({ name, description }) => `\n- ${name}${description ? `: ${description}` : ''}`).join('')
  const advice = `${how}, or put ${keyVariable} in the agent's "env" in the settings. Then press Retry.`
  return `The agent needs you to sign in. ${advice}${offers && `\n\nIt offers:${offers}`}`
}

export function describeLackOfTools(settings: AcpSettings): string {
  const why = wellKnownAs(settings)?.whyNoTools ?? 'Check that its settings allow MCP servers.'
  return `The agent has not started the browser tools, so it could see nothing of your tabs. ${why} Then press Retry.`
}

export function describeRefusal({ message, data }: RequestError): string {
  const detail = data === undefined ? '' : ` ${JSON.stringify(data)}`
  return `The agent reported an error: ${message}${detail}`
}
