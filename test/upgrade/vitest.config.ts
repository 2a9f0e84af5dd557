import { defineConfig } from 'vitest/config'

// Started by `npm run test:upgrade`, which builds the release first.
export default defineConfig({
  test: {
    include: ['test/upgrade/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    provide: { isolated: false },
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
})
