import type { ReadonlySignal, Signal } from '@preact/signals'
import { type Context, createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { Agents } from './agents.ts'
import { type Commands, createCommands } from './commands.ts'
import { reportPresence } from './presence.ts'
import { followShownConversation } from './shown.ts'
import { followViewedTab, type ViewedTab, withMaskedTitle } from './viewed-tab.ts'
import { WorkerLink } from './worker-link.ts'

/** The state that lives outside the components. One that reads a signal is drawn again when it changes. */
type Store = Commands & {
  worker: WorkerLink
  agents: Agents
  viewedTab: ReadonlySignal<ViewedTab | undefined>
  shownId: Signal<string | undefined>
  /** Starts a conversation, shows it, and gives its ID. */
  newConversation(): Promise<string | undefined>
}

/** Connects to the worker, and starts following the browser. */
export function createStore(): Store {
  const worker = new WorkerLink()
  reportPresence(worker)
  const commands = createCommands(worker)
  const viewedTab = followViewedTab()
  const shownId = followShownConversation(worker, viewedTab)
  shownId.subscribe(() => commands.refuse(undefined))
  const newConversation = async (): Promise<string | undefined> => {
    const made = await commands.command('newConversation', null)
    if (made) shownId.value = made.conversationId
    return made?.conversationId
  }
  return {
    ...commands,
    worker,
    agents: new Agents(worker, commands),
    viewedTab: withMaskedTitle(viewedTab, worker.state),
    shownId,
    newConversation,
  }
}

export const StoreContext: Context<Store | undefined> = createContext<Store | undefined>(undefined)

export function useStore(): Store {
  const store = useContext(StoreContext)
  if (!store) throw new Error('The panel was drawn without its store.')
  return store
}
