import { useLayoutEffect, useState } from 'preact/hooks'
import { messageOf } from '../../../protocol/errors.ts'
import type { SettingsView } from '../../../protocol/panel-link.ts'
import type { SettingChange } from '../../../protocol/settings.ts'
import { useCell } from './cell.ts'
import { panelState, settingsRevision, worker } from './worker-link.ts'

/** The worker hears only of changes to the policy that it enforces, and not of a file that breaks. */
const REREAD_MS = 1_000

/** Resolves to the reason if the change was refused. */
export type WriteSetting = (change: SettingChange) => Promise<string | undefined>

/** The settings file as it stands. `failure` says why it could not be read. */
export function useSettings(): { view?: SettingsView; failure?: string; write: WriteSetting } {
  const revision = useCell(settingsRevision)
  const connectionState = useCell(panelState).connection.state
  const [read, setRead] = useState<{ view?: SettingsView; failure?: string }>({})
  useLayoutEffect(() => {
    const reread = (): Promise<void> =>
      worker.value.request('readSettings', null).then(
        (view) => setRead({ view }),
        (error: unknown) => setRead({ failure: messageOf(error) }),
      )
    void reread()
    const timer = setInterval(reread, REREAD_MS)
    return () => clearInterval(timer)
  }, [revision, connectionState])

  const write: WriteSetting = async (change) => {
    try {
      setRead({ view: await worker.value.request('writeSetting', change) })
      return undefined
    } catch (error) {
      return messageOf(error)
    }
  }
  return { ...read, write }
}
