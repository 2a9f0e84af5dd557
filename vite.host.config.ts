import { readFileSync } from 'node:fs'
import { defineConfig, type Plugin } from 'vite'
import pkg from './package.json' with { type: 'json' }

/** `tabreins setup` copies the folder away from this package, and Node must still load it as ES modules. */
function ownPackageJson(): Plugin {
  return {
    name: 'own-package-json',
    generateBundle(): void {
      const source = `${JSON.stringify({ private: true, version: pkg.version, type: 'module' }, null, 2)}\n`
      this.emitFile({ type: 'asset', fileName: 'package.json', source })
    },
  }
}

/** `setup` gives it to agents, also when it runs from the copy in the home folder. */
function withSkill(): Plugin {
  return {
    name: 'with-skill',
    generateBundle(): void {
      this.emitFile({ type: 'asset', fileName: 'SKILL.md', source: readFileSync(new URL('SKILL.md', import.meta.url)) })
    },
  }
}

export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  plugins: [ownPackageJson(), withSkill()],
  ssr: { noExternal: true },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    outDir: 'dist/host',
    emptyOutDir: true,
    target: 'node20.19',
    license: { fileName: 'third-party-licenses.md' },
    rolldownOptions: {
      input: {
        cli: 'host/bin/cli.ts',
        'native-host': 'host/bin/native-host.ts',
        'isolated-host': 'host/bin/isolated-host.ts',
        'agent-keeper': 'host/bin/agent-supervisor.ts',
        'pdf-reader': 'host/bin/pdf-reader.ts',
        sdk: 'host/client/sdk.ts',
      },
      // Native add-ons that ws tries to load and does without.
      external: ['bufferutil', 'utf-8-validate'],
      output: {
        comments: { jsdoc: false, annotation: false },
        entryFileNames: '[name].js',
        // Beside the entries, so that import.meta.dirname means the same folder in every module.
        chunkFileNames: '[name]-[hash].js',
        postBanner: ({ isEntry, name }): string => (isEntry && name !== 'sdk' ? '#!/usr/bin/env node' : ''),
      },
    },
  },
})
