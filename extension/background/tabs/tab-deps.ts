import type { Environment } from '../base/environment.ts'
import type { Downloads } from './downloads.ts'

/** What all tabs share. */
export type TabDeps = {
  environment: Environment
  downloads: Downloads
  pageScriptFile: string
  probeSource: Promise<string>
}
