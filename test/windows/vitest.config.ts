import { defineConfig } from 'vitest/config'

// Started by `npm run test:windows`, which installs Wine and Node first.
export default defineConfig({
  test: {
    include: ['test/windows/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    provide: { isolated: false },
    testTimeout: 180_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
})
