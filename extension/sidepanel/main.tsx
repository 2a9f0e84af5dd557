import './jitless.ts'
import './styles/base.css'
import './styles/parts.css'
import './styles/conversation.css'
import './styles/timeline.css'
import './styles/pages.css'
import { render } from 'preact'
import { Panel } from './panel.tsx'
import { followShownConversation } from './store/shown.ts'
import { followViewedTab } from './store/viewed-tab.ts'

followShownConversation()
followViewedTab()
render(<Panel />, document.body)
