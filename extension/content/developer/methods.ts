import type { DEVELOPER_METHODS } from '../../../protocol/page-methods/developer.ts'
import type { Handlers } from '../link/handlers.ts'
import { auditAccessibility, loadedAxe } from './accessibility.ts'
import type { DeveloperContext } from './context.ts'
import { auditLayout } from './layout.ts'
import { pageTools, startPageTool } from './page-tools.ts'
import { auditPerformance } from './performance.ts'
import { styles } from './styles.ts'
import { readStorage, writeStorage } from './web-storage.ts'

export const DEVELOPER_HANDLERS: Handlers<DeveloperContext, typeof DEVELOPER_METHODS> = {
  styles,
  hasAxe: () => loadedAxe() !== undefined,
  auditAccessibility,
  auditLayout,
  auditPerformance,
  readStorage,
  writeStorage,
  pageTools,
  startPageTool,
  pageToolOutcome: ({ pageToolCall }) => pageToolCall?.outcome ?? { text: '', hasFailed: true },
  cancelPageTool: ({ pageToolCall }) => pageToolCall?.cancel.abort(),
}
