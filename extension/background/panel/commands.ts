import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { WORKER_METHODS } from '../../../protocol/panel-link.ts'
import type { Handlers } from '../../../protocol/rpc.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import type { HostLink } from '../host-link.ts'
import { end, pause, resume, stop } from '../reins/steering.ts'
import type { Conversation } from '../tabs/conversation.ts'
import {
  conversationFor,
  conversations,
  endedConversations,
  registryChanged,
  save,
  tabNamed,
} from '../tabs/registry.ts'
import { passedOn, pickProject, reopen, retry, send } from './chat.ts'
import { goTo, newTab, share, TAB_COMMANDS } from './tab-commands.ts'

type Named = { conversationId: string }

export function liveConversation({ conversationId }: Named): Conversation {
  const conversation = conversations.get(conversationId)
  if (conversation) return conversation
  throw new ToolError('CANCELLED', 'That conversation has ended.')
}

function shownConversation(named: Named): Conversation {
  return endedConversations.get(named.conversationId) ?? liveConversation(named)
}

function freeLabel(): string {
  const labels = [...conversations.values()].map(({ info }) => info.label)
  let number = 1
  while (labels.includes(`Conversation ${number}`)) number++
  return `Conversation ${number}`
}

/** For a command that has no answer, and changes what the panel shows. */
function changing<Params>(change: (params: Params) => unknown): (params: Params) => Promise<null> {
  return async (params) => {
    await change(params)
    save()
    registryChanged.beat()
    return null
  }
}

export function commandsFor(host: HostLink): Handlers<typeof WORKER_METHODS> {
  return {
    reconnect: () => host.connect(),
    newConversation: () => {
      const { info } = conversationFor({ id: crypto.randomUUID(), label: freeLabel(), fromPanel: true })
      save()
      return { conversationId: info.id }
    },
    rename: changing((params) => {
      const label = clip(foldSpace(params.label), LIMITS.nameChars)
      if (!label) throw new ToolError('INVALID_ARGUMENT', 'A name cannot be empty.')
      shownConversation(params).info.label = label
    }),
    steer: changing((params) => {
      if (params.action === 'dismiss') return endedConversations.delete(params.conversationId)
      const conversation = liveConversation(params)
      return params.action === 'resume' ? resume(conversation) : { stop, pause, end }[params.action](host, conversation)
    }),
    answer: changing((params) => liveConversation(params).questions.get(params.questionId)?.settle(params.answer)),
    grant: changing(({ kind, ...named }) => {
      const { record } = liveConversation(named)
      record.grants = [...record.grants.filter((grant) => grant.kind !== kind), { kind }]
    }),
    revoke: changing(({ grant, ...named }) => {
      const { record } = liveConversation(named)
      record.grants = record.grants.filter(({ kind, site }) => kind !== grant.kind || site !== grant.site)
    }),
    share: async (params) => ({ tabId: (await share(liveConversation(params), params.chromeId)).id }),
    newTab: async (params) => ({ tabId: (await newTab(liveConversation(params))).id }),
    useTab: changing((params) => {
      const tab = tabNamed(liveConversation(params), params.tabId)
      if (params.action !== 'select') tab.handToUser()
      return TAB_COMMANDS[params.action](tab)
    }),
    goTo: changing((params) => goTo(tabNamed(liveConversation(params), params.tabId), params.address)),
    steps: (params) => shownConversation(params).timeline.steps,
    stepDetails: (params) => shownConversation(params).timeline.details.get(params.stepId) ?? null,
    ...passedOn(host),
    send: (params) => send(host, liveConversation(params), params),
    retry: (params) => retry(host, liveConversation(params), params.agentId),
    reopen: changing(({ conversationId }) => reopen(host, conversationId)),
    pickProject: changing((params) => pickProject(host, liveConversation(params), params.path)),
    renameBrowser: changing(({ name }) => host.renameBrowser(name)),
    readSettings: () => host.connected.request('readSettings', null),
    writeSetting: (change) => host.connected.request('writeSetting', change),
  }
}
