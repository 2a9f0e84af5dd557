import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { FORWARDED_METHODS, type WORKER_METHODS } from '../../../protocol/panel-link.ts'
import type { Handlers } from '../../../protocol/rpc.ts'
import { foldSpace } from '../../../protocol/text.ts'
import type { Recordings } from '../flows/recording.ts'
import type { HostLink } from '../link/host-link.ts'
import type { Registry } from '../registry/registry.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'
import { type ChatDeps, pickProject, reopen, retry, send } from './chat.ts'
import { previewPage } from './message-page.ts'
import type { Steering } from './steering.ts'
import { goTo, newTab, share, TAB_COMMANDS } from './tab-commands.ts'

type CommandDeps = ChatDeps & { steering: Steering; recordings: Recordings }
type Named = { conversationId: string }

/** The requests that go to the host as they are. */
function forwarded(host: HostLink): Handlers<typeof FORWARDED_METHODS> {
  const names = Object.keys(FORWARDED_METHODS) as (keyof typeof FORWARDED_METHODS)[]
  const handlers = names.map((name) => [
    name,
    (params: never, signal: AbortSignal) => host.connected.request(name, params, signal),
  ])
  return Object.fromEntries(handlers)
}

/** For a command that has no answer. */
function done<Params>(command: (params: Params) => unknown): (params: Params) => Promise<null> {
  return async (params) => {
    await command(params)
    return null
  }
}

function freeLabel(registry: Registry): string {
  const labels = registry.conversations.map(({ info }) => info.label)
  let number = 1
  while (labels.includes(`Conversation ${number}`)) number++
  return `Conversation ${number}`
}

/** What the worker does when the panel asks. */
export function panelCommands(deps: CommandDeps): Omit<Handlers<typeof WORKER_METHODS>, 'inSight'> {
  const { host, services, steering } = deps
  const { registry, approvals } = services
  const listed = ({ conversationId }: Named): Conversation | undefined =>
    [...registry.conversations, ...registry.ended].find(({ info }) => info.id === conversationId)
  const live = (named: Named): Conversation => {
    const conversation = listed(named)
    if (conversation && !conversation.hasEnded && !conversation.record.isEndedByUser) return conversation
    throw new ToolError('CANCELLED', 'That conversation has ended.')
  }
  const liveOrEnded = (named: Named): Conversation => listed(named) ?? live(named)
  const tabNamed = (named: Named & { tabId: string }): Tab => registry.tabNamed(live(named), named.tabId)
  return {
    ...forwarded(host),
    reconnect: () => host.connect(),
    newConversation: () => {
      const { info } = registry.conversationFor({
        id: crypto.randomUUID(),
        label: freeLabel(registry),
        fromPanel: true,
      })
      return { conversationId: info.id }
    },
    rename: done((params) => {
      const conversation = liveOrEnded(params)
      const label = conversation.redactor.clip(foldSpace(params.label), LIMITS.nameChars)
      if (!label) throw new ToolError('INVALID_ARGUMENT', 'A name cannot be empty.')
      conversation.updateInfo({ label })
    }),
    steer: done(({ action, ...named }) => {
      if (action === 'dismiss') return registry.forgetEnded(named.conversationId)
      return steering[action](action === 'startAgain' ? liveOrEnded(named) : live(named))
    }),
    answer: done((params) => approvals.answer(live(params), params.questionId, params.answer, params.isTicked)),
    grant: done((params) => live(params).access.grant({ kind: params.kind })),
    revoke: done((params) => live(params).access.revoke(params.grant)),
    share: async (params) => ({ tabId: (await share(services, live(params), params.chromeId)).id }),
    newTab: async (params) => ({ tabId: (await newTab(services, live(params))).id }),
    useTab: done((params) => {
      const tab = tabNamed(params)
      if (params.action !== 'select') tab.driver.handToUser()
      return params.action === 'takeBack' ? services.ownership.takeBack(tab) : TAB_COMMANDS[params.action](tab)
    }),
    goTo: done((params) => goTo(tabNamed(params), params.address)),
    stepDetails: async (params) => {
      const details = await host.connected.request('stepDetails', params)
      return details && { ...details, thumbnail: await listed(params)?.thumbnails.of(params.stepId) }
    },
    showRecord: done(({ conversationId: id, label, project }) => registry.recall({ id, label, project })),
    previewPage: ({ chromeId, conversationId = '' }) =>
      previewPage(deps, chromeId, registry.conversation(conversationId)),
    send: (params) => send(deps, live(params), params),
    retry: (params) => retry(deps, live(params), params.agentId),
    reopen: done(({ conversationId }) => reopen(deps, conversationId)),
    pickProject: done((params) => pickProject(deps, live(params), params.path)),
    record: done((params) => deps.recordings.set(live(params), params.isOn)),
    runFlow: ({ flow, inputs, ...named }) => {
      const conversation = live(named)
      conversation.updateInfo({ project: flow.project })
      return host.connected.request('runFlow', { conversation: conversation.info, flow, inputs })
    },
    renameBrowser: done(({ name }) => host.renameBrowser(name)),
  }
}
