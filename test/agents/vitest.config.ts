import { defineConfig } from 'vitest/config'

// Started by `npm run test:agents`, which installs the agents first.
export default defineConfig({
  test: {
    include: ['test/agents/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    provide: { isolated: false },
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
})
