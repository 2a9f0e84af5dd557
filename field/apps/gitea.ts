import type { App } from './app.ts'
import { appFrom, type SeedRequest } from './recipe.ts'
import { LONG_PYTHON, ORDERS_CSV, PASSWORD, paragraph, subject, times } from './samples.ts'

export const GITEA_HEADERS: Record<string, string> = { authorization: `Basic ${btoa(`keeper:${PASSWORD}`)}` }
export const GITEA_REPO = '/api/v1/repos/keeper/shop'

const CONFIG = `APP_NAME = Tea shop
RUN_USER = app
WORK_PATH = /data
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 3000
ROOT_URL = http://127.0.0.1:3000/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = /data/gitea.db
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[actions]
ENABLED = false
[openid]
ENABLE_OPENID_SIGNIN = false
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[log]
LEVEL = Warn
`

const LABELS = { bug: '#d73a4a', billing: '#0075ca', shipping: '#0e8a16', urgent: '#e99695', question: '#d876e3' }
const FILES = {
  'rates.py': LONG_PYTHON,
  'data/orders.csv': ORDERS_CSV,
  'docs/shipping.md': times(30, paragraph).join('\n\n'),
}

function post(path: string, body: object): SeedRequest {
  return ['POST', GITEA_REPO + path, body]
}

const REQUESTS: SeedRequest[] = [
  ['POST', '/api/v1/user/repos', { name: 'shop', description: 'Orders and rates', auto_init: true, readme: 'Default' }],
  post('/contents', {
    message: 'Add the rates and orders',
    files: Object.entries(FILES).map(([path, text]) => ({
      operation: 'create',
      path,
      content: Buffer.from(text).toString('base64'),
    })),
  }),
  ['PUT', `${GITEA_REPO}/collaborators/warehouse`, { permission: 'write' }],
  ...Object.entries(LABELS).map(([name, color]) => post('/labels', { name, color })),
  ...['Spring', 'Autumn'].map((title) => post('/milestones', { title })),
  ...times(60, (index) =>
    post(index % 2 ? '/issues?sudo=warehouse' : '/issues', {
      title: subject(index),
      body: `${paragraph(index)}\n\n- [ ] Call the carrier\n- [ ] Tell the customer`,
      labels: index % 3 ? [] : [1 + (index % 5)],
    }),
  ),
  ...times(8, (index) => post('/issues/60/comments?sudo=warehouse', { body: paragraph(100 + index) })),
  post('/contents/docs/returns.md', { new_branch: 'returns', content: btoa('Returns are free for 30 days.\n') }),
  post('/pulls', { title: 'Describe returns', head: 'returns', base: 'main' }),
  post('/wiki/new', { title: 'Home', content_base64: btoa('# The shop\n\nStart with the open issues.\n') }),
]

export const GITEA: App = appFrom({
  name: 'gitea',
  packages: { conda: ['gitea=1.25.5'] },
  files: { 'app.ini': CONFIG },
  setUp: `gitea -c /data/app.ini migrate
add() { gitea -c /data/app.ini admin user create --username $1 --email $1@shop.test --password ${PASSWORD} --must-change-password=false $2; }
add keeper --admin
add warehouse`,
  serve: `sed -i -E "s/^(HTTP_PORT = |ROOT_URL = .*:)[0-9]+/\\1$PORT/" app.ini
gitea -c /data/app.ini web`,
  readyPath: '/api/healthz',
  seed: { headers: GITEA_HEADERS, requests: REQUESTS },
  signIn: {
    url: '/user/login',
    fields: { '#user_name': 'keeper', '#password': PASSWORD },
    submit: 'form .primary.button',
  },
  startPages: [
    '/',
    ...['', '/issues', '/issues/60', '/issues/new', '/labels', '/pulls/61/files', '/src/branch/main/rates.py']
      .concat('/_edit/main/rates.py', '/wiki', '/settings')
      .map((path) => `/keeper/shop${path}`),
    '/user/settings/appearance',
  ],
  avoid: {
    names: /sign out|delete (this repository|your account|wiki data)|transfer|archive|migrat|open with|rss/i,
    addresses:
      /\/user\/(logout|settings\/(account|security))|\/-\/admin|\/repo\/migrate|\/api\/|\/archive\/|\.(rss|atom)$/,
    selectors: ['.danger.segment', '.language-menu', '#username', 'input[name=repo_name]'],
  },
})
