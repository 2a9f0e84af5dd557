import { useLayoutEffect, useState } from 'preact/hooks'
import { messageOf } from '../../../protocol/errors.ts'
import type { SettingsView } from '../../../protocol/panel-link.ts'
import type { SettingChange } from '../../../protocol/settings.ts'
import { useStore } from './store.ts'

/** The worker hears only of changes to the policy that it enforces, and not of a file that breaks. */
const REREAD_MS = 1_000

/** Resolves to the reason if the change was refused. */
export type WriteSetting = (change: SettingChange) => Promise<string | undefined>

/** The settings file as it stands. `failure` says why it could not be read. */
export function useSettings(): { view?: SettingsView; failure?: string; write: WriteSetting } {
  const { worker } = useStore()
  const connectionState = worker.state.value.connection.state
  const [read, setRead] = useState<{ view?: SettingsView; failure?: string }>({})
  useLayoutEffect(() => {
    const reread = (): Promise<void> =>
      worker.peer.value.request('readSettings', null).then(
        (view) => setRead({ view }),
        (error: unknown) => setRead({ failure: messageOf(error) }),
      )
    void reread()
    const timer = setInterval(reread, REREAD_MS)
    const stopListening = worker.settingsChanged.listen(reread)
    return () => {
      clearInterval(timer)
      stopListening()
    }
  }, [connectionState])

  const write: WriteSetting = async (change) => {
    try {
      setRead({ view: await worker.peer.value.request('writeSetting', change) })
      return undefined
    } catch (error) {
      return messageOf(error)
    }
  }
  return { ...read, write }
}
