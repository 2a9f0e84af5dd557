// Each command imports its own code when it runs, so that none pays for the libraries of another.

import { Command, CommanderError, InvalidArgumentError, Option } from 'commander'
import { messageOf, ToolError } from '../../protocol/errors.ts'
import {
  append,
  type ConversationFlags,
  clientOptions,
  wholeNumber,
  withConversationOptions,
} from '../client/cli/conversation-options.ts'
import { addToolCommands } from '../client/cli/tool-commands.ts'
import { CLIENT_NAMES } from '../setup/clients/catalog.ts'
import { VERSION } from '../shared/version.ts'
import { addConfigCommands } from './config.ts'
import { addFlowCommands, EACH_ROW } from './flows.ts'
import type { HistoryFlags } from './history.ts'
import type { SecretFlags } from './secret.ts'
import type { SetupFlags } from './setup.ts'

const EXIT_FAILED = 1
const EXIT_USAGE = 2

function extensionIds(typed: string, earlier: string[] = []): string[] {
  if (/^[a-p]{32}$/.test(typed.trim())) return [...earlier, typed.trim()]
  throw new InvalidArgumentError('An ID has 32 letters from a to p, as chrome://extensions shows it.')
}

function addSetupCommands(program: Command): void {
  program
    .command('setup')
    .description('Install the host and the extension, and register the host with your browsers.')
    .option('--user-data-dir <dir>', 'register only in this user data folder')
    .addOption(
      new Option('--client <name...>', 'also give these agents the MCP server and the skill').choices(CLIENT_NAMES),
    )
    .option(
      '--extension-id <id>',
      "also let this copy of the extension, such as a store's, start the host",
      extensionIds,
    )
    .action(async (flags: SetupFlags) => (await import('./setup.ts')).setup(flags))

  program
    .command('uninstall')
    .description('Remove what setup wrote. Settings and transcripts stay.')
    .option('--user-data-dir <dir>', 'only from this user data folder')
    .action(async (flags: { userDataDir?: string }) => (await import('./uninstall.ts')).uninstall(flags))

  program
    .command('doctor')
    .description('Try each link from Node to the browser, and say how to mend the first that is broken.')
    .option('--json', 'print the findings as JSON')
    .option('--via <command>', 'try the way to a browser on another machine')
    .action(async (flags: { json?: boolean; via?: string }) => (await import('./doctor.ts')).doctor(flags))

  program
    .command('launch')
    .description(
      'Start a browser on a lasting profile of its own, ready for agents. It keeps running until the browser closes.',
    )
    .option('--headless', 'show no window')
    .option('--detach', 'return once it is connected, and leave it running')
    .addOption(new Option('--stop', 'close that browser, however it was started').conflicts(['headless', 'detach']))
    .action(async (flags: { headless?: boolean; stop?: boolean; detach?: boolean }) => {
      const { launch, launchDetached, stopLaunched } = await import('./launch.ts')
      await (flags.stop ? stopLaunched() : flags.detach ? launchDetached(flags) : launch(flags))
    })
}

function addConversationCommands(program: Command): void {
  withConversationOptions(program.command('mcp').description('Serve MCP on stdio, as one conversation.'))
    .addOption(
      new Option('--preset <name>', 'publish the tools under other names')
        .helpGroup('Options:')
        .choices(['desktop-preview']),
    )
    .addOption(
      new Option('--timeout <seconds>', 'answer every call within this time (default: 55)')
        .helpGroup('Options:')
        .argParser(wholeNumber),
    )
    .action(async (flags: ConversationFlags & { preset?: 'desktop-preview'; timeout?: number }) =>
      (await import('../client/mcp/server.ts')).serveMcp({
        ...clientOptions(flags),
        json: flags.json,
        preset: flags.preset,
        timeoutMs: flags.timeout && flags.timeout * 1000,
      }),
    )

  program
    .command('relay')
    .description("On the browser's machine: serve a client that was given --via, on standard input and output.")
    .option('--listen <path>', 'serve clients on a socket instead, to forward into a container or over ssh -R')
    .action(async (flags: { listen?: string }) => (await import('./relay.ts')).runRelay(flags))

  withConversationOptions(program.command('end').description("End a named conversation, or this project's."))
    .argument('[name]', 'the same as --conversation')
    .action(async (name: string | undefined, flags: ConversationFlags, command: Command) => {
      if (name !== undefined && (flags.conversation ?? name) !== name) command.error('error: name one conversation')
      await (await import('../client/cli/run-tool.ts')).endConversation({ conversation: name, ...flags })
    })

  program
    .command('history')
    .description('Print the steps that agents have taken from this folder, or in one conversation.')
    .option('--conversation <name>', 'a named conversation, also one that has ended')
    .option('--project <dir>', 'another folder than this one')
    .option('--json', 'print one JSON object a line')
    .action(async (flags: HistoryFlags) => (await import('./history.ts')).history(flags))
}

function addSecretCommands(program: Command): void {
  const secret = program.command('secret').description('Store passwords that agents can enter and never see.')
  secret
    .command('set')
    .description('Store a password or the seed of one-time codes. It is read from standard input, or a hidden prompt.')
    .argument('<name>', 'what agents call it')
    .requiredOption('--site <site>', 'where it may be entered; repeat for several', append)
    .option('--totp', 'it is the setup key for one-time codes')
    .option('--command <line>', 'store a command that prints it, in place of the secret')
    .action(async (name: string, flags: SecretFlags) => (await import('./secret.ts')).setSecret(name, flags))
  secret
    .command('list')
    .description('Print the names and sites of the stored secrets.')
    .action(async () => (await import('./secret.ts')).listSecrets())
  secret
    .command('remove')
    .description('Delete a stored secret.')
    .argument('<name>', 'its name')
    .action(async (name: string) => (await import('./secret.ts')).removeSecret(name))
}

/** Runs this process's command line. */
export async function runProgram(): Promise<void> {
  const program = new Command('tabreins')
    .description('Let AI agents work in your real Chrome tabs.')
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage.')
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText(
      'after',
      `
Commands run in one folder share their tabs:
  tabreins open example.com     prints the tab's ID, and the page with a ref for each control
  tabreins click t1abc e2       prints what changed
  tabreins end

Exit status: 0 done, 1 the command or tool failed, 2 wrong usage.`,
    )
    .exitOverride()

  addSetupCommands(program)
  addConversationCommands(program)
  addSecretCommands(program)
  addConfigCommands(program)
  addFlowCommands(program)
  addToolCommands(program, { run_flow: EACH_ROW })
  // Set last, or the subcommands would inherit it.
  program.showHelpAfterError('Options go after the command. Add --help for usage.')

  await program.parseAsync().catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE
      return
    }
    console.error(error instanceof ToolError ? `${error.code}: ${error.message}` : `tabreins: ${messageOf(error)}`)
    process.exitCode = EXIT_FAILED
  })
}
