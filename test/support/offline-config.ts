import { defineConfig } from 'vitest/config'

/** For a folder of tests that need programs which an npm script installs first. */
export function offlineConfig(folder: string, hookTimeout = 60_000) {
  return defineConfig({
    test: {
      include: [`${folder}/*.test.ts`],
      globalSetup: 'test/support/global-setup.ts',
      provide: { isolated: false },
      testTimeout: 180_000,
      hookTimeout,
      expect: { poll: { timeout: 60_000, interval: 50 } },
    },
  })
}
