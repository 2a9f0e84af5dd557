import { describeError, ToolError } from '../../../protocol/errors.ts'
import type { SettingsView } from '../../../protocol/panel-link.ts'
import { setSetting } from '../../settings/edit-settings.ts'
import type { LiveSettings } from '../../settings/live-settings.ts'
import type { Services } from './extension-link.ts'
import type { Conversations } from './registry.ts'

function settingsViewOf(settings: LiveSettings): SettingsView {
  let problem: SettingsView['problem']
  try {
    settings.check()
  } catch (error) {
    problem = describeError(error)
  }
  const { sites, isolated, popups, downloads } = settings.current
  return { file: settings.file, settings: { sites, isolated, popups, downloads }, problem }
}

/** What a host does when the user, or the browser, has done something. */
export function servicesOf(conversations: Conversations, settings: LiveSettings): Omit<Services, 'hello'> {
  let lastWrite: Promise<unknown> = Promise.resolve()
  return {
    tabClosed: ({ conversationId, tabId }) => conversations.withId(conversationId)?.dropCallsOn(tabId),
    stop: ({ conversationId, code, message }) =>
      conversations.withId(conversationId)?.stop(new ToolError(code, message)),
    endConversation: async ({ conversationId }) => {
      const conversation = conversations.withId(conversationId)
      if (conversation) await conversations.end(conversation)
      return null
    },
    outdatedTabs: ({ conversationId, loadedFiles }) =>
      conversations.withId(conversationId)?.outdatedTabs(loadedFiles) ?? [],
    readSettings: () => settingsViewOf(settings),
    writeSetting: ({ key, value }) => {
      // One at a time, since each reads the file before it writes.
      const written = lastWrite.then(() => setSetting(settings.file, key, [JSON.stringify(value)]))
      lastWrite = written.catch(() => {})
      return written.then(() => settingsViewOf(settings))
    },
  }
}
