import type { App } from './app.ts'
import { GITEA } from './gitea.ts'
import { JUPYTERLAB } from './jupyterlab.ts'
import { MEDIAWIKI } from './mediawiki.ts'
import { NODE_RED } from './node-red.ts'
import { ROUNDCUBE } from './roundcube.ts'
import { WORDPRESS } from './wordpress.ts'

export const APPS: App[] = [GITEA, JUPYTERLAB, WORDPRESS, ROUNDCUBE, MEDIAWIKI, NODE_RED]
