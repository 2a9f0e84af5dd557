import manifest from '../../package.json' with { type: 'json' }
import { LINK_VERSION } from '../../protocol/identity.ts'
import type { Versions } from '../../protocol/versions.ts'

export const VERSION: string = manifest.version
export const VERSIONS: Versions = { linkVersion: LINK_VERSION, version: VERSION }
export const OLDEST_NODE: string = manifest.engines.node.replace('>=', '')

export function compareVersions(one: string, other: string): number {
  return one.localeCompare(other, 'en', { numeric: true })
}
