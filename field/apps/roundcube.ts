import type { App } from './app.ts'
import { PHP_PACKAGES, SET_UP_PHP, servePhp } from './php.ts'
import { appFrom } from './recipe.ts'
import { nth, PASSWORD, paragraph, subject, times } from './samples.ts'

const CONFIG = `<?php
$config = [
  'db_dsnw' => 'sqlite:////data/roundcube.db', 'imap_host' => '127.0.0.1:1143', 'smtp_host' => '127.0.0.1:2525',
  'smtp_user' => '', 'smtp_pass' => '', 'mail_domain' => 'shop.test', 'des_key' => 'made-up-for-a-field-run!',
  'temp_dir' => '/tmp', 'log_driver' => 'stdout', 'skin' => 'elastic',
  'htmleditor' => 1, 'reply_mode' => 0, 'enable_spellcheck' => false,
  'session_lifetime' => 600,
];
`

const DOVECOT_CONFIG = `protocols = imap
listen = 127.0.0.1
base_dir = /tmp/dovecot
state_dir = /tmp/dovecot-state
log_path = /data/dovecot.log
ssl = no
default_internal_user = app
default_internal_group = app
default_login_user = app
mail_location = maildir:/data/mail:LAYOUT=fs
passdb {
  driver = static
  args = password=${PASSWORD}
}
userdb {
  driver = static
  args = uid=app gid=app home=/data
}
service anvil {
  chroot =
}
service imap-login {
  chroot =
  inet_listener imap {
    port = 1143
  }
}
`

const SENDERS = ['Warehouse', 'Billing', 'Carrier', 'Support']
const FOLDERS = ['Archive', 'Drafts', 'Junk', 'Receipts', 'Sent', 'Trash']

/** A file of a Maildir. Its name says whether it has been read. */
function mail(index: number): [string, string] {
  const sender = nth(SENDERS, index)
  const seconds = 1_700_000_000 + index * 40_000
  const text = `From: ${sender} <${sender.toLowerCase()}@shop.test>
To: keeper@shop.test
Subject: =?UTF-8?B?${Buffer.from(subject(index)).toString('base64')}?=
Date: ${new Date(seconds * 1_000).toUTCString()}
Message-ID: <${index}@shop.test>
MIME-Version: 1.0
Content-Type: text/html; charset=UTF-8

<p>Hello,</p><p>${paragraph(index)}</p><p>Can you confirm the address?</p>
`
  return [`mail/cur/${seconds}.mail-${index}:2,${index % 7 ? 'S' : ''}`, text]
}

const CONTACTS = times(70, (index) => {
  const [name, email] = [`Depot ${index + 1}`, `depot${index + 1}@shop.test`]
  const card = `BEGIN:VCARD\nVERSION:3.0\nN:;${name};;;\nFN:${name}\nEMAIL;TYPE=work:${email}\nEND:VCARD`
  return `insert into contacts (user_id, name, email, words, vcard) values (1, '${name}', '${email}', ' depot ${email}', '${card}');`
})

export const ROUNDCUBE: App = appFrom({
  name: 'roundcube',
  packages: {
    debian: [...PHP_PACKAGES, 'php-sqlite3', 'sqlite3', 'roundcube-core', 'roundcube-sqlite3'].concat(
      'dovecot-imapd',
      'msmtp-mta',
    ),
  },
  files: {
    'etc/roundcube/config.inc.php': CONFIG,
    'etc/dovecot/dovecot.conf': DOVECOT_CONFIG,
    'www/index.php': "<?php define('INSTALL_PATH', '/data/www/'); require '/usr/share/roundcube/index.php';",
    'mail/subscriptions': `${FOLDERS.join('\n')}\n`,
    'seed.sql': `insert into users (user_id, username, mail_host) values (1, 'keeper', '127.0.0.1');
insert into identities (user_id, standard, name, email) values (1, 1, 'Tea shop', 'keeper@shop.test');
${CONTACTS.join('\n')}`,
    ...Object.fromEntries(times(130, mail)),
  },
  setUp: `${SET_UP_PHP}
ln -s /usr/share/roundcube/{plugins,program,skins} www
ln -s /etc/roundcube www/config
mkdir -p outbox mail/{.,${FOLDERS.join(',')}}/{cur,new,tmp}
cat /usr/share/roundcube/SQL/sqlite.initial.sql seed.sql | sqlite3 -bail roundcube.db`,
  // Sent mail goes no further than a file in the outbox.
  serve: `dovecot
msmtpd --port 2525 --command 'cat > $(mktemp -p /data/outbox); :' &
${servePhp('/data/www')}`,
  readyPath: '/',
  signIn: { url: '/', fields: { '#rcmloginuser': 'keeper', '#rcmloginpwd': PASSWORD }, submit: '#rcmloginsubmit' },
  startPages: [
    'mail&_mbox=INBOX',
    'mail&_mbox=INBOX&_uid=128&_action=show',
    'mail&_mbox=INBOX&_reply_uid=127&_action=compose',
    'addressbook',
    'settings&_action=preferences',
    'settings&_action=folders',
  ].map((query) => `/?_task=${query}`),
  avoid: { names: /logout|protocol handler/i, addresses: /_task=logout/, selectors: ['#rcmfd_lang'] },
})
