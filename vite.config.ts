import { join } from 'node:path'
import { crx } from '@crxjs/vite-plugin'
import { defineConfig, type Plugin } from 'vite'
import manifest from './extension/manifest.ts'

/** crxjs lists injected scripts as web-accessible. Injection works without that, and pages could detect us by it. */
function hideResourcesFromPages(): Plugin {
  return {
    name: 'hide-resources-from-pages',
    enforce: 'post',
    generateBundle: {
      order: 'post',
      handler(_options, bundle): void {
        const file = bundle['manifest.json']
        if (file?.type !== 'asset') this.error('crxjs wrote no manifest.json')
        const built = { ...JSON.parse(String(file.source)), web_accessible_resources: undefined }
        file.source = `${JSON.stringify(built, null, 2)}\n`
      },
    },
  }
}

/** crxjs builds each injected script twice: as a module, which nothing loads, and as the plain script that we inject. */
function dropUnusedModules(): Plugin {
  return {
    name: 'drop-unused-modules',
    enforce: 'post',
    generateBundle: {
      order: 'post',
      handler(_options, bundle): void {
        for (const name of Object.keys(bundle)) if (/^assets\/(main|probe)\.ts-/.test(name)) delete bundle[name]
      },
    },
  }
}

export default defineConfig({
  root: join(import.meta.dirname, 'extension'),
  publicDir: false,
  plugins: [crx({ manifest }), hideResourcesFromPages(), dropUnusedModules()],
  build: {
    outDir: '../dist/extension',
    emptyOutDir: true,
    target: 'chrome125',
    modulePreload: false,
    license: { fileName: 'third-party-licenses.md' },
  },
})
