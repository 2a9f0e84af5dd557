import type { App } from './app.ts'
import { appFrom } from './recipe.ts'
import { LONG_JAVASCRIPT, nth, paragraph, subject, times } from './samples.ts'

/** Without the nodes that run commands, touch files or use the network. */
const SETTINGS = {
  uiHost: '127.0.0.1',
  flowFile: 'flows.json',
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false }, modules: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] }, projects: { enabled: false } },
  nodesExcludes: [
    '90-exec',
    '10-file',
    '23-watch',
    '10-mqtt',
    '21-httprequest',
    '22-websocket',
    '31-tcpin',
    '32-udp',
  ].map((name) => `${name}.js`),
}

const TABS = ['Orders', 'Billing', 'Stock']

/** Rows of an inject, a function or template, and a debug node. */
function flow(tab: number): object[] {
  const [z, label] = [`tab${tab}`, nth(TABS, tab)]
  const rows = times(5, (row) => {
    const id = (kind: string): string => `${kind}${tab}${row}`
    const [number, y] = [tab * 5 + row + 1, 60 + row * 70]
    const step =
      number === 1
        ? { type: 'function', name: 'Rates', func: `${LONG_JAVASCRIPT}return msg;`, outputs: 1 }
        : { type: 'template', name: `Letter ${number}`, field: 'payload', template: paragraph(number) }
    const order = { topic: subject(number), payload: `${4_100 + number}`, payloadType: 'num', repeat: '', crontab: '' }
    const props = [{ p: 'payload' }, { p: 'topic', vt: 'str' }]
    return [
      { id: id('in'), z, type: 'inject', name: `Order ${number}`, ...order, props, x: 120, y, wires: [[id('step')]] },
      { id: id('step'), z, ...step, x: 310, y, wires: [[id('out')]] },
      { id: id('out'), z, type: 'debug', name: `Log ${number}`, active: true, tosidebar: true, x: 490, y, wires: [] },
    ]
  })
  return [{ id: z, type: 'tab', label, info: paragraph(tab) }, ...rows.flat()]
}

export const NODE_RED: App = appFrom({
  name: 'node-red',
  packages: { conda: ['nodejs=22'], npm: ['node-red@5.0.7'] },
  files: {
    'settings.js': `module.exports = ${JSON.stringify(SETTINGS)}`,
    'flows.json': JSON.stringify(times(TABS.length, flow).flat()),
  },
  serve: 'node-red --userDir /data --port $PORT',
  readyPath: '/flows',
  startPages: ['/#flow/tab0', '/#flow/tab1', '/#node/step00/edit', '/#node/in01/edit'],
  avoid: {
    names: /manage palette|website|language/i,
    addresses: /\/auth\//,
    selectors: ['#user-settings-editor-language'],
  },
})
