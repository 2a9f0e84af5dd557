import type { Chore } from './chore.ts'
import { GITEA_CHORES } from './gitea.ts'
import { JUPYTERLAB_CHORES } from './jupyterlab.ts'
import { MEDIAWIKI_CHORES } from './mediawiki.ts'
import { NODE_RED_CHORES } from './node-red.ts'
import { ROUNDCUBE_CHORES } from './roundcube.ts'
import { WORDPRESS_CHORES } from './wordpress.ts'

/** By the name of their app. */
export const CHORES: Record<string, Chore[]> = {
  gitea: GITEA_CHORES,
  jupyterlab: JUPYTERLAB_CHORES,
  wordpress: WORDPRESS_CHORES,
  roundcube: ROUNDCUBE_CHORES,
  mediawiki: MEDIAWIKI_CHORES,
  'node-red': NODE_RED_CHORES,
}
