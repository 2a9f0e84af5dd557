import { defineManifest } from '@crxjs/vite-plugin'
import pkg from '../package.json' with { type: 'json' }
import { EXTENSION_KEY } from '../protocol/identity.ts'
import { PANEL_PAGE, PAUSE_COMMAND } from '../protocol/panel-link.ts'

const icons = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/icon-${size}.png`]))

export default defineManifest({
  manifest_version: 3,
  name: 'tabreins',
  version: pkg.version,
  description: pkg.description,
  key: EXTENSION_KEY,
  minimum_chrome_version: '125',
  incognito: 'not_allowed',
  icons,
  action: { default_title: 'tabreins', default_icon: icons },
  background: { service_worker: 'background/worker.ts', type: 'module' },
  side_panel: { default_path: PANEL_PAGE },
  commands: { [PAUSE_COMMAND]: { suggested_key: { default: 'Alt+Shift+S' }, description: 'Pause every agent' } },
  permissions: [
    'alarms',
    'contextMenus',
    'debugger',
    'declarativeNetRequest',
    'downloads',
    'nativeMessaging',
    'notifications',
    'scripting',
    'sidePanel',
    'storage',
    'tabGroups',
    'tabs',
    'webNavigation',
    'webRequest',
    'webRequestAuthProvider',
  ],
  host_permissions: ['<all_urls>'],
})
