import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'
import { Sequencer } from './test/support/sequencer.ts'

const inBrowser = {
  globalSetup: 'test/support/global-setup.ts',
  // The files of one worker share their modules, and through them their browsers.
  isolate: false,
  testTimeout: 60_000,
  hookTimeout: 60_000,
  maxConcurrency: 12,
  expect: { poll: { timeout: 10_000, interval: 20 } },
}

/** The tool tests that run a second time, in isolated contexts. TABREINS_TEST_ISOLATED names others, with commas. */
const ISOLATED_SAMPLE: string = process.env.TABREINS_TEST_ISOLATED ?? 'batch,drag,upload,wait-for,shadow-dom,logs'

export default defineConfig({
  test: {
    // Two browsers keep two cores busy. A third starves the largest pages past their deadline.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
    // Vitest prints the seed, and --sequence.seed=N repeats the order.
    sequence: { shuffle: true, sequencer: Sequencer },
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 30_000 } },
      { test: { name: 'e2e', include: ['test/e2e/**/*.test.ts'], provide: { isolated: false }, ...inBrowser } },
      {
        test: {
          name: 'isolated',
          include: ISOLATED_SAMPLE.split(',').map((name) => `test/e2e/${name}.test.ts`),
          provide: { isolated: true },
          ...inBrowser,
        },
      },
    ],
  },
})
