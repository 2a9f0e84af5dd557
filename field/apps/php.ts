/** What the PHP apps share. */
export const PHP_PACKAGES: string[] = [
  'php-cli',
  'php-curl',
  'php-gd',
  'php-intl',
  'php-mbstring',
  'php-xml',
  'php-zip',
]

/** Debian's install scripts would switch the modules on, each in its turn. */
export const SET_UP_PHP: string = `
mkdir -p /etc/php/8.2/cli/conf.d
for ini in /usr/share/php8.2-*/*/*.ini; do
  turn=$(sed -n 's/^; priority=//p' $ini)
  cp $ini /etc/php/8.2/cli/conf.d/\${turn:-20}-$(basename $ini)
done
printf 'display_errors=0\\nmemory_limit=512M\\nsession.save_path=/tmp\\n' > /etc/php/8.2/cli/php.ini`

export function servePhp(folder: string): string {
  return `PHP_CLI_SERVER_WORKERS=4 php8.2 -q -S 127.0.0.1:$PORT -t ${folder}`
}
