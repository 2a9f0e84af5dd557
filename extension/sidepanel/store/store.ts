import { batch, type ReadonlySignal, type Signal } from '@preact/signals'
import { type Context, createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { Agents } from './agents.ts'
import { type Commands, createCommands } from './commands.ts'
import { Drafts } from './drafts.ts'
import { reportPresence } from './presence.ts'
import { followShownConversation } from './shown.ts'
import { followViewedTab, type ViewedTab, withMaskedTitle } from './viewed-tab.ts'
import { WorkerLink } from './worker-link.ts'

/** The state that lives outside the components. One that reads a signal is drawn again when it changes. */
type Store = Commands & {
  worker: WorkerLink
  agents: Agents
  drafts: Drafts
  viewedTab: ReadonlySignal<ViewedTab | undefined>
  shownId: Signal<string | undefined>
  /** Starts a conversation, shows it, and gives its ID. It gets the draft with this ID, or that which has no chat yet. */
  newConversation(draftId?: string): Promise<string | undefined>
}

/** Connects to the worker, and starts following the browser. */
export function createStore(): Store {
  const worker = new WorkerLink()
  reportPresence(worker)
  const commands = createCommands(worker)
  const viewedTab = followViewedTab()
  const shownId = followShownConversation(worker, viewedTab)
  shownId.subscribe(() => commands.refuse(undefined))
  const drafts = new Drafts()
  const newConversation = async (draftId?: string): Promise<string | undefined> => {
    const made = await commands.command('newConversation', null)
    if (!made) return undefined
    // Until the worker lists it, the composer would have no chat to find the draft by.
    await worker.listing(made.conversationId)
    batch(() => {
      drafts.move(made.conversationId, draftId)
      shownId.value = made.conversationId
    })
    return made.conversationId
  }
  return {
    ...commands,
    worker,
    agents: new Agents(worker, commands),
    drafts,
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
