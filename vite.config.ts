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

export default defineConfig({
  root: join(import.meta.dirname, 'extension'),
  publicDir: false,
  plugins: [crx({ manifest }), hideResourcesFromPages()],
  build: {
    outDir: '../dist/extension',
    emptyOutDir: true,
    target: 'chrome125',
    modulePreload: false,
    license: { fileName: 'third-party-licenses.md' },
  },
})
