import type { App } from './app.ts'
import { PHP_PACKAGES, SET_UP_PHP, servePhp } from './php.ts'
import { appFrom } from './recipe.ts'
import { LONG_JAVASCRIPT, ORDERS, PASSWORD, paragraph, subject, times } from './samples.ts'

const SETTINGS = `
$wgServer = getenv('URL') ?: 'http://127.0.0.1';
$wgDefaultSkin = 'vector-2022';
$wgPingback = false;
$wgEnableEmail = false;
$wgCacheDirectory = '/data/cache';
$wgLocalisationCacheConf['store'] = 'array';
$wgDefaultUserOptions['visualeditor-hidebetawelcome'] = 1;
$wgVisualEditorShowBetaWelcome = false;
wfLoadExtensions(['Cite', 'CodeEditor', 'VisualEditor', 'WikiEditor']);
`

const ORDERS_TABLE = `{| class="wikitable sortable"
! rowspan="2" | Order !! colspan="2" | Goods !! rowspan="2" | Town !! rowspan="2" | Total
|-
! Tea !! Boxes
${ORDERS.map(({ id, tea, boxes, town, total }) => `|-\n| ${[id, tea, boxes, town, total].join(' || ')}`).join('\n')}
|}`

/** Each page's text, by its title. */
export const WIKI_PAGES = {
  Handbook: times(12, (index) => `== ${subject(index)} ==\n${paragraph(index)} See [[Order ${4_100 + index}]].`).join(
    '\n\n',
  ),
  Orders: ORDERS_TABLE,
  Returns: "'''Returns''' are free for 30 days.\n\nSend the box back to the warehouse.",
  'Talk:Handbook': '== Carriers ==\nShould we list the carriers here? [[User:Keeper|Keeper]]',
  'MediaWiki:Rates.js': LONG_JAVASCRIPT,
  ...Object.fromEntries(times(30, (index) => [`Order ${4_100 + index}`, `${paragraph(index)}\n\n[[Category:Orders]]`])),
}

const SCRIPTS = 'php8.2 /usr/share/mediawiki/maintenance'

export const MEDIAWIKI: App = appFrom({
  name: 'mediawiki',
  packages: { debian: [...PHP_PACKAGES, 'php-sqlite3', 'sqlite3', 'mediawiki'] },
  files: {
    'settings.txt': SETTINGS,
    ...Object.fromEntries(Object.entries(WIKI_PAGES).map(([title, text]) => [`pages/${title}.txt`, text])),
  },
  setUp: `${SET_UP_PHP}
${SCRIPTS}/install.php --dbtype sqlite --dbpath /data/db --dbname wiki --confpath /etc/mediawiki --scriptpath '' \\
  --server http://127.0.0.1 --pass ${PASSWORD} 'Tea shop' Keeper
cat settings.txt >> /etc/mediawiki/LocalSettings.php
${SCRIPTS}/importTextFiles.php --user Keeper --rc pages/*
${SCRIPTS}/runJobs.php`,
  serve: servePhp('/usr/share/mediawiki'),
  readyPath: '/index.php?title=Special:BlankPage',
  signIn: {
    url: '/index.php?title=Special:UserLogin',
    fields: { '#wpName1': 'Keeper', '#wpPassword1': PASSWORD },
    submit: '#wpLoginAttempt',
  },
  startPages: [
    'Handbook',
    'Orders',
    'Handbook&veaction=edit',
    'Handbook&action=edit',
    'Handbook&action=history',
    'MediaWiki:Rates.js&action=edit',
    'Special:RecentChanges',
    'Special:Preferences',
    'Special:Search&search=order&profile=advanced',
  ].map((title) => `/index.php?title=${title}`),
  avoid: {
    names: /log out|change password|^block|language/i,
    addresses:
      /Special(:|%3A)(UserLog|Block|Change(Credentials|Password)|RemoveCred|UserRights|CreateAccount|Import)|(common|vector[-\d]*)\.(js|css)|api\.php|feed=/i,
    selectors: ['#mw-input-wplanguage'],
  },
})
