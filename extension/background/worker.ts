import './jitless.ts'
import { dispatch } from './dispatch.ts'
import { HostLink, ownVersions } from './host-link.ts'
import { entryListeners, followChats, onTurn } from './panel/chat.ts'
import { servePanels } from './panel/link.ts'
import { setPolicy } from './policy.ts'
import { showNotifications } from './reins/notifications.ts'
import { followQuestions } from './reins/questions.ts'
import { showSignals } from './reins/signals.ts'
import { followPauseRequests } from './reins/steering.ts'
import { keepRequestRules } from './sites/request-rules.ts'
import { routeBrowserEvents } from './tabs/browser-events.ts'
import { endConversation } from './tabs/ownership.ts'

const host: HostLink = new HostLink((peer) => ({
  run: (run, signal) =>
    dispatch(run, signal, {
      progress: (progress) => peer().notify('progress', { runId: run.runId, ...progress }),
      readUpload: (file, offset) => peer().request('readUpload', { runId: run.runId, file, offset }),
      writeSetting: (change) => host.connected.request('writeSetting', change),
    }),
  end: async ({ conversationId }) => {
    await endConversation(conversationId)
    return null
  },
  ping: ownVersions,
  turn: onTurn,
  chatEntry: (notice) => {
    for (const listener of entryListeners) listener(notice)
  },
  policy: setPolicy,
}))

// Only listeners added in the worker's first turn can wake it after Chrome has stopped it.
routeBrowserEvents((tab) => host.peer?.notify('tabClosed', { conversationId: tab.conversation.info.id, tabId: tab.id }))
servePanels(host)
followChats(host)
followPauseRequests(host)
showSignals()
followQuestions()
showNotifications()
keepRequestRules()
chrome.runtime.onStartup.addListener(() => host.connect())
chrome.alarms.onAlarm.addListener(() => host.connect())
void chrome.alarms.create('reconnect', { periodInMinutes: 0.5 })
host.connect()
