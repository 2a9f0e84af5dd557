import type { App } from './app.ts'
import { PHP_PACKAGES, SET_UP_PHP, servePhp } from './php.ts'
import { appFrom } from './recipe.ts'
import { PASSWORD, paragraph, subject, times } from './samples.ts'

const CONFIG = `<?php
define('DB_NAME', 'shop');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:/data/mariadb.sock');
define('WP_HOME', getenv('URL') ?: 'http://127.0.0.1');
define('WP_SITEURL', WP_HOME);
define('WP_CONTENT_DIR', '/data/www/wp-content');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('DISALLOW_FILE_MODS', true);
`

const DATABASE_CONFIG = `[client-server]
socket = /data/mariadb.sock
[client]
user = root
default-character-set = utf8mb4
[mariadbd]
datadir = /data/mariadb
skip-networking
character-set-server = utf8mb4
innodb-log-file-size = 8M
innodb-flush-log-at-trx-commit = 0
innodb-use-native-aio = 0
`

const START_DATABASE = `mariadbd &
until mariadb-admin ping >/dev/null 2>&1; do kill -0 $!; sleep 0.1; done`

const POSTS = times(60, (index) => ({
  title: subject(index),
  content: times(
    4,
    (line) => `<!-- wp:paragraph -->\n<p>${paragraph(index + line * 60)}</p>\n<!-- /wp:paragraph -->`,
  ).join('\n\n'),
  comment: index % 2 ? `Is order ${4_100 + index} still on its way?` : undefined,
}))

const SEED = `<?php
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';
function wp_new_blog_notification() {}
require '/usr/share/wordpress/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Tea shop', 'keeper', 'keeper@shop.test', false, '', '${PASSWORD}');
foreach (['show_avatars', 'default_pingback_flag', 'comments_notify', 'moderation_notify'] as $name) update_option($name, 0);
update_option('permalink_structure', '');
update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => date('c')]);
$categories = array_map('wp_create_category', ['Shipping', 'Billing', 'Stock', 'Recipes']);
foreach (json_decode(file_get_contents('/data/posts.json'), true) as $index => $post) {
  $id = wp_insert_post([
    'import_id' => 100 + $index, 'post_title' => $post['title'], 'post_content' => $post['content'], 'post_author' => 1,
    'post_status' => 'publish', 'post_date' => date('Y-m-d H:i:s', 1700000000 + $index * 400000),
    'post_category' => [$categories[$index % 3]], 'tags_input' => [$index % 2 ? 'wholesale' : 'retail'],
  ]);
  if (isset($post['comment'])) wp_insert_comment([
    'comment_post_ID' => $id, 'comment_author' => 'Warehouse', 'comment_author_email' => 'warehouse@shop.test',
    'comment_content' => $post['comment'], 'comment_approved' => $index % 3 ? 1 : 0,
    'comment_date' => $date = date('Y-m-d H:i:s', 1700090000 + $index * 400000), 'comment_date_gmt' => $date,
  ]);
}
`

export const WORDPRESS: App = appFrom({
  name: 'wordpress',
  packages: {
    debian: [...PHP_PACKAGES, 'php-mysql', 'mariadb-server', 'wordpress', 'wordpress-theme-twentytwentythree'],
  },
  files: {
    'etc/wordpress/config-default.php': CONFIG,
    'etc/mysql/my.cnf': DATABASE_CONFIG,
    'posts.json': JSON.stringify(POSTS),
    'seed.php': SEED,
  },
  // The programs are read-only, so the site is a folder of links to them, with a wp-content of its own.
  setUp: `${SET_UP_PHP}
mkdir -p www/wp-content/{plugins,themes,uploads}
for file in /usr/share/wordpress/*; do [ -e www/$(basename $file) ] || ln -s $file www; done
cp -rL /usr/share/wordpress/wp-content/themes/twentytwentythree www/wp-content/themes
mariadb-install-db --auth-root-authentication-method=normal --skip-name-resolve --skip-test-db
${START_DATABASE}
mariadb -e 'create database shop'
php8.2 -d display_errors=1 seed.php
mariadb-admin shutdown
wait`,
  serve: `${START_DATABASE}\n${servePhp('/data/www')}`,
  readyPath: '/wp-login.php',
  signIn: { url: '/wp-login.php', fields: { '#user_login': 'keeper', '#user_pass': PASSWORD }, submit: '#wp-submit' },
  startPages: [
    ...['', 'edit.php', 'post.php?post=150&action=edit', 'post-new.php', 'edit-comments.php', 'upload.php']
      .concat('edit-tags.php?taxonomy=category', 'options-discussion.php', 'users.php')
      .map((path) => `/wp-admin/${path}`),
    '/?p=151',
  ],
  avoid: {
    names: /log out|new password|reset link|site health|embed|events and news/i,
    addresses:
      /wp-login|(plugin|theme)-(install|editor)|update-core|site-health|import\.php|options-permalink|profile\.php|feed=/,
    selectors: ['#dashboard_primary', '#dashboard_site_health'],
  },
})
