import './jitless.ts'
import './styles/base.css'
import './styles/parts.css'
import './styles/conversation.css'
import './styles/browser.css'
import './styles/dock.css'
import './styles/timeline.css'
import './styles/pages.css'
import './styles/agents.css'
import './styles/chat.css'
import './styles/composer.css'
import './styles/flows.css'
import { render } from 'preact'
import { Panel } from './panel.tsx'
import { ignoreStrayDoubleClicks } from './parts/double-clicks.ts'
import { createStore, StoreContext } from './store/store.ts'

ignoreStrayDoubleClicks()
render(
  <StoreContext.Provider value={createStore()}>
    <Panel />
  </StoreContext.Provider>,
  document.body,
)
