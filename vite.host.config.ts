import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { defineConfig, minifySync, type Plugin } from 'vite'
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

/** It comes minified, so the white space that the bundler puts back helps no reader. The first line names its source. */
function compactPdfLibrary(): Plugin {
  return {
    name: 'compact-pdf-library',
    generateBundle(_options, bundle): void {
      const chunk = Object.values(bundle).find(({ name }) => name === 'pdfjs')
      if (chunk?.type !== 'chunk') this.error('The bundle has no pdfjs chunk')
      const { code } = minifySync(chunk.fileName, chunk.code, { compress: false, mangle: false })
      chunk.code = `${chunk.code.split('\n', 1)[0]}\n${code}`
    },
  }
}

/** Node spends time on each file that it loads, so what every client needs is in a few. The first match wins. */
const SHARED_CHUNKS = [
  // All that a command needs to reach a running host.
  { name: 'home', test: /host[\\/]shared[\\/](home|version)\.ts$/ },
  { name: 'protocol', test: (id: string): boolean => resolve(id).startsWith(join(import.meta.dirname, 'protocol')) },
  { name: 'client', test: /host[\\/]client[\\/]create-client\.ts$/ },
]

export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  plugins: [ownPackageJson(), withSkill(), compactPdfLibrary()],
  resolve: {
    alias: { '@modelcontextprotocol/server/_shims': join(import.meta.dirname, 'host/client/mcp/sdk-shims.ts') },
  },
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
        codeSplitting: { groups: SHARED_CHUNKS },
        entryFileNames: '[name].js',
        // Beside the entries, so that import.meta.dirname means the same folder in every module.
        chunkFileNames: '[name]-[hash].js',
        postBanner: ({ isEntry, name }): string => (isEntry && name !== 'sdk' ? '#!/usr/bin/env node' : ''),
      },
    },
  },
})
