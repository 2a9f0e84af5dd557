import { defineConfig } from 'vitest/config'

// Runs record.ts, which drives a release with the harness of the end-to-end tests.
export default defineConfig({
  test: {
    include: ['test/release/record.ts'],
    globalSetup: 'test/support/global-setup.ts',
    provide: { isolated: false },
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
})
