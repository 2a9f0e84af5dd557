import { ToolError } from '../../../protocol/errors.ts'
import type { SettingsView } from '../../../protocol/panel-link.ts'
import { setSetting } from '../../settings/edit-settings.ts'
import type { LiveSettings } from '../../settings/live-settings.ts'
import type { Services } from './extension-link.ts'
import type { Conversations } from './registry.ts'

function settingsViewOf(settings: LiveSettings): SettingsView {
  settings.refresh()
  const { sites, isolated, popups, downloads, history } = settings.current
  return { file: settings.file, settings: { sites, isolated, popups, downloads, history }, problem: settings.problem }
}

/** What a host does when the user, or the browser, has done something. */
export function servicesOf(conversations: Conversations, settings: LiveSettings): Omit<Services, 'hello'> {
  return {
    secrets: ({ conversationId, secrets }) => conversations.secretsOf(conversationId).replace(secrets),
    tabClosed: ({ conversationId, tabId }) => conversations.withId(conversationId)?.dropCallsOn(tabId),
    stop: ({ conversationId, code, message }) =>
      conversations.withId(conversationId)?.stop(new ToolError(code, message)),
    endedByUser: ({ conversationId }) => conversations.noteEndedByUser(conversationId),
    renamed: ({ conversationId, label }) => conversations.withId(conversationId)?.rename(label),
    stepEvent: ({ conversationId, event }) => conversations.withId(conversationId)?.recorder.addEvent(event),
    answered: ({ conversationId, stepId, label }) =>
      conversations.withId(conversationId)?.recorder.addAnswer(stepId, label),
    endConversation: async ({ conversationId }) => {
      await conversations.endById(conversationId)
      return null
    },
    outdatedTabs: ({ conversationId, loadedFiles }) =>
      conversations.withId(conversationId)?.outdatedTabs(loadedFiles) ?? [],
    readSettings: () => settingsViewOf(settings),
    writeSetting: async ({ key, value }) => {
      await settings.edit((file) => setSetting(file, key, [JSON.stringify(value)]))
      return settingsViewOf(settings)
    },
  }
}
