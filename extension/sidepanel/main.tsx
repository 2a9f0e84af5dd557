import './jitless.ts'
import './styles/base.css'
import './styles/parts.css'
import './styles/conversation.css'
import './styles/timeline.css'
import './styles/pages.css'
import './styles/chat.css'
import './styles/composer.css'
import { render } from 'preact'
import { Panel } from './panel.tsx'
import { followAgents } from './store/agents.ts'
import { followShownConversation } from './store/shown.ts'
import { followViewedTab } from './store/viewed-tab.ts'

followShownConversation()
followViewedTab()
followAgents()
render(<Panel />, document.body)
