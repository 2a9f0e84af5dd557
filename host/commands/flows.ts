import { type Command, InvalidArgumentError, Option } from 'commander'
import { append, wholeNumber } from '../client/cli/conversation-options.ts'
import type { TestFlags } from './flow-test.ts'

function rowNumbers(typed: string, earlier: number[] = []): number[] {
  return [...earlier, ...typed.split(',').map(wholeNumber)]
}

function shard(typed: string): TestFlags['shard'] {
  const [index = 0, total = 0] = /^(\d+)\/(\d+)$/.exec(typed.trim())?.slice(1).map(Number) ?? []
  if (index < 1 || index > total) throw new InvalidArgumentError('Give it as 1/3, for the first of three.')
  return { index, total }
}

/** What `run-flow` can do beyond its tool. */
export const EACH_ROW = {
  options: [
    new Option('--each <rows.csv>', 'run it once for each row; the column names are inputs'),
    new Option('--redo <row>', 'with --each: run this row again, whatever the ledger says').argParser(rowNumbers),
    new Option('--mark-done <row>', 'with --each: you have finished this row yourself').argParser(rowNumbers),
  ],
  run: async (given: Record<string, unknown>, flags: Record<string, unknown>): Promise<void> =>
    (await import('./flow-each.ts')).runEach(given, flags),
}

export function addFlowCommands(program: Command): void {
  program
    .command('test')
    .description('Run flows as tests, each in an isolated context. Needs no setup.')
    .argument('[files...]', 'flows or folders (default: every *.flow.json of the project)')
    .option('--allow <site...>', 'a site that the flows may reach, such as localhost:3000')
    .option('--inputs <name=value>', 'for every flow that has this input; repeat for several', append)
    .option('--junit <file>', 'write the results as JUnit XML')
    .option('--report <dir>', 'write index.html, with a picture of each step, and a GIF of each flow')
    .option('--workers <number>', 'how many run at once (default: one for each processor, up to 4)', wholeNumber)
    .option('--shard <i/n>', 'run only the i-th of n shares', shard)
    .option('--project <dir>', 'another folder than this one')
    .action(async (files: string[], flags: TestFlags) => (await import('./flow-test.ts')).testFlows(files, flags))
  program
    .command('export')
    .description('Print a flow as a Playwright Test file.')
    .argument('<file>', 'a *.flow.json')
    .action(async (file: string) => (await import('./flow-export.ts')).exportFlow(file))
}
