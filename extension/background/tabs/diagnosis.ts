import type { Redactor } from '../../../protocol/redact.ts'
import { isLoopbackUrl, isWebUrl } from '../../../protocol/urls.ts'
import type { EmulationManager } from '../cdp/emulation.ts'
import { LogSources } from '../cdp/log-sources.ts'
import type { NetworkManager } from '../cdp/network.ts'
import type { DebuggerSession } from '../cdp/session.ts'
import { recordTraffic } from '../cdp/traffic.ts'
import { LogBook } from '../logs/log-book.ts'
import { SourceMaps } from '../logs/source-maps.ts'
import type { TabRecord } from '../storage/records.ts'
import { Overrides } from './overrides.ts'

type DiagnosisDeps = {
  record: TabRecord
  session: DebuggerSession
  network: NetworkManager
  emulation: EmulationManager
  redactor: Redactor
  isIsolated: boolean
  isReadable(url: string): boolean
  areOthersAtWork(): boolean
  commit(): void
}
type Diagnosis = { isDeveloperTab: boolean; sourceMaps: SourceMaps; logs: LogBook; overrides: Overrides }

/** The parts of a tab that serve to find out why its page misbehaves. */
export function diagnosisOf(deps: DiagnosisDeps): Diagnosis {
  const { record, session, network, isIsolated, isReadable } = deps
  const isDeveloperTab = isIsolated || record.preview !== undefined
  const sources = new LogSources(session)
  const sourceMaps = new SourceMaps(session, isReadable)
  if (isDeveloperTab) recordTraffic({ ...deps, sources })
  // An answer of the agent's must not get into a frame of a site that the user is signed in to.
  const mayMock = (frameId: string): boolean => {
    const address = sources.ofFrame(frameId)
    return isIsolated || !isWebUrl(address) || isLoopbackUrl(address)
  }
  return {
    isDeveloperTab,
    sourceMaps,
    logs: new LogBook({ ...deps, requests: network.requests, sources, sourceMaps, isDeveloperTab }),
    overrides: new Overrides({ ...deps, mayMock }),
  }
}
