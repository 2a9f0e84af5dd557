import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

const inBrowser = {
  globalSetup: 'test/support/global-setup.ts',
  // Each file has a browser and a home of its own, so it needs no fresh copy of the modules too.
  isolate: false,
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 10_000, interval: 20 } },
}

/** The tool tests that run a second time, in isolated contexts. TABREINS_TEST_ISOLATED names others, with commas. */
const ISOLATED_SAMPLE: string = process.env.TABREINS_TEST_ISOLATED ?? 'batch,drag,upload,wait-for,shadow-dom,logs'

export default defineConfig({
  test: {
    // A browser for each test file is heavy, but most of a test is waiting, so even two cores keep two busy.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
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
