import type { App } from './app.ts'
import { appFrom } from './recipe.ts'
import { LONG_PYTHON, ORDERS_CSV, PASSWORD, paragraph, subject, times } from './samples.ts'

const CONFIG = {
  ServerApp: { ip: '127.0.0.1', root_dir: '/data/shop', open_browser: false, terminals_enabled: false },
  IdentityProvider: { token: PASSWORD },
  FileContentsManager: { delete_to_trash: false },
  LabApp: {
    check_for_updates_class: 'jupyterlab.NeverCheckForUpdate',
    news_url: null,
    extension_manager: 'readonly',
  },
}

const NOTEBOOK = {
  nbformat: 4,
  nbformat_minor: 5,
  metadata: { kernelspec: { name: 'python3', display_name: 'Python 3', language: 'python' } },
  cells: times(40, (index) => ({
    id: `cell-${index}`,
    metadata: {},
    ...(index % 2
      ? { cell_type: 'code', source: `boxes = ${index}\nboxes * 12`, outputs: [], execution_count: null }
      : { cell_type: 'markdown', source: `## ${subject(index)}\n\n${paragraph(index)}` }),
  })),
}

export const JUPYTERLAB: App = appFrom({
  name: 'jupyterlab',
  packages: { conda: ['jupyterlab=4.6.4'] },
  files: {
    '.jupyter/jupyter_server_config.json': JSON.stringify(CONFIG),
    '.jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings':
      '{"fetchNews":"false"}',
    'shop/rates.py': LONG_PYTHON,
    'shop/orders.csv': ORDERS_CSV,
    'shop/sales.ipynb': JSON.stringify(NOTEBOOK),
    'shop/shipping.md': `# Shipping\n\n${times(30, paragraph).join('\n\n')}\n`,
    'shop/zones.json': JSON.stringify(times(20, (zone) => ({ zone, note: subject(zone) }))),
    ...Object.fromEntries(times(150, (index) => [`shop/notes/order-${4_100 + index}.txt`, `${paragraph(index)}\n`])),
  },
  serve: 'jupyter-lab --port $PORT',
  readyPath: '/login',
  signIn: { url: '/login?next=/api/status', fields: { '#password_input': PASSWORD }, submit: '#login_submit' },
  startPages: ['', '/tree/rates.py', '/tree/sales.ipynb', '/tree/orders.csv', '/tree/notes', '/tree/zones.json'].map(
    (path) => `/lab${path}?reset`,
  ),
  avoid: {
    names: /log ?out|shut ?down|terminal|console|\brun\b|kernel|debug|extension|reference|forum|faq|report an issue/i,
    addresses: /\/logout|\/api\//,
    selectors: ['.jp-CodeConsole', '.jp-extensionmanager-view'],
  },
})
