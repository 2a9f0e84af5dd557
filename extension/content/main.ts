import { PageScript } from './page-script.ts'

// This global lives in the extension's own world, out of the page's sight. A second injection keeps the first.
if (!Object.hasOwn(globalThis, 'tabreinsPage')) {
  Object.defineProperty(globalThis, 'tabreinsPage', { value: new PageScript() })
}
