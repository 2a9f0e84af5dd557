import { type Context, createContext } from 'preact'
import { useContext, useLayoutEffect, useRef } from 'preact/hooks'

/** Saves what is typed in a field. Resolves to false if that was refused. */
export type Flush = () => Promise<boolean>

export const UnsavedContext: Context<Set<Flush>> = createContext(new Set<Flush>())

/** Has Done save what the user has typed and not yet added. So does leaving the settings in any other way. */
export function useFlushOnDone(flush: Flush): void {
  const unsaved = useContext(UnsavedContext)
  const latest = useRef(flush)
  latest.current = flush
  useLayoutEffect(() => {
    const own: Flush = () => latest.current()
    unsaved.add(own)
    return () => void (unsaved.delete(own) && own())
  }, [unsaved])
}
