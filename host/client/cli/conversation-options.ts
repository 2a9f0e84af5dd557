import { type Command, InvalidArgumentError } from 'commander'
import { findHome } from '../../shared/home.ts'
import type { ClientOptions } from '../client.ts'

export type ConversationFlags = {
  conversation?: string
  project?: string
  browser?: string
  via?: string
  launch?: boolean
  isolated?: boolean
  allow?: string[]
  images?: boolean
  json?: boolean
}

export function append(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

export function wholeNumber(typed: string): number {
  if (!/^[1-9]\d{0,5}$/.test(typed.trim())) throw new InvalidArgumentError('Give a whole number from 1.')
  return Number(typed)
}

export function withConversationOptions(command: Command): Command {
  return command
    .optionsGroup('Conversation:')
    .option('--conversation <name>', 'start or resume a named conversation, which outlives this process')
    .option('--project <dir>', 'root for previews, uploads and saved files (default: the working directory)')
    .option('--browser <name>', 'which connected profile, when there are several')
    .option(
      '--via <command>',
      'reach a browser on another machine: a command that runs `tabreins relay` there, or its socket',
    )
    .option('--launch', 'use the profile of `tabreins launch`, and start it if need be')
    .option('--isolated', 'use a throwaway context behind the network policy, not your profile')
    .option('--allow <site>', 'with --isolated: a site that this conversation may reach; repeat for several', append)
    .option('--no-images', 'the model cannot see images')
    .option('--json', 'give results as JSON')
}

export function clientOptions({
  conversation,
  project,
  browser,
  via,
  launch,
  isolated,
  allow,
  images,
}: ConversationFlags): Omit<ClientOptions, 'clientName'> {
  return { home: findHome(), conversation, project, browser, via, launch, isolated, allow, noImages: images === false }
}
