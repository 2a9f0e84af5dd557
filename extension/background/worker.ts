import './base/jitless.ts'
import type { EntryNotice } from '../../protocol/chat.ts'
import { Emitter } from '../../protocol/emitter.ts'
import type { StepNotice } from '../../protocol/timeline.ts'
import pageScriptFile from '../content/main.ts?iife'
import probeFile from '../content/main-world/probe.ts?iife'
import { Approvals } from './approvals/approvals.ts'
import { detectEnvironment } from './base/environment.ts'
import type { Services } from './context/tool-context.ts'
import { Recordings } from './flows/recording.ts'
import { hostHandlers } from './link/host-handlers.ts'
import { HostLink } from './link/host-link.ts'
import { keepHostInformed } from './link/host-notices.ts'
import { restoreQuestions } from './link/restore-questions.ts'
import { PolicyEditor } from './policy/policy-editor.ts'
import { PolicyStore } from './policy/policy-store.ts'
import { routeBrowserEvents } from './registry/browser-events.ts'
import { Ownership } from './registry/ownership.ts'
import { Registry } from './registry/registry.ts'
import { NO_REQUEST_RULES, SessionRules } from './registry/request-rules.ts'
import { Selection } from './registry/selection.ts'
import { BROWSER_STORE, NO_STORE } from './storage/record-store.ts'
import { Downloads } from './tabs/downloads.ts'
import { showBadge, showGroupTitles } from './ui/badge.ts'
import { offerMenus } from './ui/menus.ts'
import { notifyOfLongTurns, showNotifications } from './ui/notifications.ts'
import { OpenPanels } from './ui/open-panels.ts'
import { servePanels } from './ui/panel-link.ts'
import { askForPermissions } from './ui/permissions.ts'
import { ShownStates } from './ui/shown-states.ts'
import { Steering } from './ui/steering.ts'

// All of the worker's state is built here and passed down. Only listeners that are added in this first turn can wake
// the worker after Chrome has stopped it.

const environment = detectEnvironment()
const policy = new PolicyStore()
const registry = new Registry({
  store: environment.isIsolated ? NO_STORE : BROWSER_STORE,
  policy,
  tabDeps: {
    environment,
    downloads: new Downloads(environment),
    pageScriptFile,
    probeSource: fetch(chrome.runtime.getURL(probeFile)).then((response) => response.text()),
  },
})
const approvals = new Approvals(environment)
const services: Services = {
  environment,
  registry,
  approvals,
  ownership: new Ownership(registry, environment),
  selection: new Selection(),
  requestRules: environment.isIsolated ? NO_REQUEST_RULES : new SessionRules(registry, policy),
  policyEditor: new PolicyEditor(policy, (change) => host.connected.request('writeSetting', change)),
}
const chatEntries = new Emitter<EntryNotice>()
const steps = new Emitter<StepNotice>()
const host: HostLink = new HostLink({
  environment,
  registry,
  policy,
  handlersFor: (peer) =>
    hostHandlers({ services, policy, chatEntries, steps, onProblems: (problems) => host.setProblems(problems) }, peer),
})
const states = new ShownStates(registry, approvals)
const panels = new OpenPanels()
const steering = new Steering({ host, services })
const recordings = new Recordings(registry, async ({ info }, step) =>
  host.connected.request('recordedStep', { conversation: info, step }),
)

for (const { changed } of [policy, registry]) {
  changed.listen(() => {
    for (const conversation of registry.conversations) approvals.dropMoot(conversation)
  })
}
routeBrowserEvents({
  ...services,
  onClosed: (tab) => host.peer?.notify('tabClosed', { conversationId: tab.conversation.info.id, tabId: tab.id }),
})
restoreQuestions(services, policy)
keepHostInformed(host, services)
servePanels({ host, services, states, steering, recordings, policy, panels, chatEntries, steps })
offerMenus({ services, policy })
askForPermissions(host, services, chatEntries)
steering.followPauseRequests()
showBadge(registry, states)
showGroupTitles(registry, states)
showNotifications(services, states, panels)
notifyOfLongTurns(registry, chatEntries, panels)
chrome.runtime.onStartup.addListener(() => host.connect())
chrome.alarms.onAlarm.addListener(() => host.connect())
void chrome.alarms.create('reconnect', { periodInMinutes: 0.5 })
host.connect()
