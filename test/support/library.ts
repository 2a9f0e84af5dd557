import { join } from 'node:path'
import { build } from 'vite'
import { ROOT } from '../../scripts/lib/root.ts'

const bundles = new Map<string, Promise<string>>()

async function bundleOnce(source: string) {
  const entry = join(ROOT, 'test/inline-entry.jsx')
  const built = await build({
    configFile: false,
    root: ROOT,
    logLevel: 'error',
    plugins: [
      { name: 'inline', resolveId: (id) => (id === entry ? id : null), load: (id) => (id === entry ? source : null) },
    ],
    define: { 'process.env.NODE_ENV': '"production"' },
    oxc: { jsx: { runtime: 'automatic', development: false } },
    build: { write: false, minify: false, lib: { entry, formats: ['iife'], name: 'entry', cssFileName: 'entry' } },
  })
  const { output } = built[0]
  const css = output.find(({ fileName }) => fileName.endsWith('.css'))?.source
  const addStyle = `document.head.appendChild(document.createElement('style')).textContent = ${JSON.stringify(css)};\n`
  return (css ? addStyle : '') + output[0].code
}

/** One classic script from a module's source, which may use React's JSX and import packages and their CSS. */
export function bundleScript(source: string) {
  if (!bundles.has(source)) bundles.set(source, bundleOnce(source))
  return bundles.get(source)
}
