import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { stepOf } from '../../journal/views.ts'
import type { LiveSettings } from '../../settings/live-settings.ts'
import type { Home } from '../../shared/home.ts'
import { type Attachments, attachmentPath } from '../../workspace/files/attachments.ts'
import { openSaved } from '../../workspace/files/open-saved.ts'
import { projectTyped } from '../../workspace/files/project.ts'
import type { ChatServices, ExtensionLink } from '../conversations/extension-link.ts'
import type { Conversations } from '../conversations/registry.ts'
import { agentServices } from './agent-services.ts'
import { knownAgents } from './agents.ts'
import { Chat } from './chat.ts'
import { Transcript } from './transcript.ts'

type Deps = {
  home: Home
  settings: LiveSettings
  conversations: Conversations
  attachmentsOf(conversationId: string): Attachments
  link(): ExtensionLink
}

/** The chats of one browser profile, and what the panel may ask about them. */
export class Chats {
  readonly #deps: Deps
  readonly #open = new Map<string, Promise<Chat>>()
  #takesPieces = false

  constructor(deps: Deps) {
    this.#deps = deps
    // A transcript outlasts the journal, so it gets a copy of each finished step. One that cannot be written loses it.
    deps.conversations.journal.changed.listen((record) => {
      const chat = record.ok === undefined ? undefined : this.#open.get(record.conversation.id)
      chat?.then((opened) => opened.addStep(stepOf(record))).catch(() => {})
    })
  }

  get services(): ChatServices {
    const { home, settings, conversations, attachmentsOf } = this.#deps
    return {
      ...agentServices(home, settings),
      entries: async ({ conversationId, takesPieces = false }) => {
        this.#takesPieces ||= takesPieces
        return (await this.#transcript(conversationId)).entries
      },
      transcripts: (wanted) => Transcript.list(home.transcripts, wanted?.query, wanted?.most),
      exportTranscript: async ({ conversationId }) =>
        (await import('./markdown.ts')).exportMarkdown(await this.#transcript(conversationId)),
      attach: async ({ conversationId, ...piece }) => ({ name: await attachmentsOf(conversationId).add(piece) }),
      openSaved: async ({ conversationId, path, isFolder }) => {
        const { entries } = await this.#transcript(conversationId)
        const steps = entries.flatMap(({ body }) => (body.kind === 'step' ? body.step : []))
        const isSaved = [...steps, ...(await conversations.journal.read(conversationId))].some(
          ({ savedPath }) => savedPath === path,
        )
        if (!isSaved) throw new ToolError('PATH_REFUSED', 'No step on record has saved that file.')
        await openSaved(path, isFolder)
        return null
      },
      detach: async ({ conversationId, name }) => {
        await attachmentsOf(conversationId).remove(name)
        return null
      },
      describeTranscript: async ({ conversationId }) => {
        const { title, project, agentId } = (await this.#chat(conversationId)).transcript
        return { title, project, agentId }
      },
      deleteTranscript: async ({ conversationId }) => {
        await this.end(conversationId, 'Deleted.')
        await (await this.#transcript(conversationId)).delete()
        return null
      },
      permit: async ({ conversationId, entryId, optionId }) => {
        ;(await this.#open.get(conversationId))?.permit(entryId, optionId)
        return null
      },
      pickProject: async ({ conversation: info, path }) => {
        const [conversation, project] = [conversations.adopt(info), path.trim() && (await projectTyped(path))]
        if (project === (conversation.info.project ?? '')) return project
        // An agent that is running was started in another folder.
        await this.#close(info.id, 'Stopped, to move to the project.')
        ;(await this.#chat(info.id)).transcript.write({ project })
        conversation.moveTo(project || undefined)
        return project
      },
      startTurn: async ({ conversation: info, agentId, message, tabIds }) => {
        if ((message?.text.length ?? 0) > LIMITS.chatMessageChars)
          throw new ToolError('TOO_LARGE', 'A message can have at most 100,000 characters. Send less.')
        const gone = message?.files?.find((name) => !attachmentsOf(info.id).find(attachmentPath(name)))
        if (gone) throw new ToolError('INVALID_ARGUMENT', `${gone} is no longer kept. Remove it, and attach it again.`)
        settings.check()
        const [chat, agents] = await Promise.all([this.#chat(info.id), knownAgents(home, settings.current)])
        const agent = agents.find(({ id }) => id === agentId)
        if (!agent) throw new ToolError('INVALID_ARGUMENT', 'That agent is no longer in the settings. Pick another.')
        chat.start(
          agent,
          { conversation: conversations.adopt(info), home, credentials: conversations.credentials },
          message,
          tabIds,
        )
        chat.transcript.rename(info.label)
        return null
      },
    }
  }

  async stop(conversationId: string): Promise<void> {
    ;(await this.#open.get(conversationId))?.stop('Stopped.')
  }

  async rename({ conversationId, label }: { conversationId: string; label: string }): Promise<void> {
    ;(await this.#transcript(conversationId)).rename(label)
  }

  /** The transcript stays. */
  async end(conversationId: string, why: string): Promise<void> {
    await this.#close(conversationId, why)
    await this.#deps.attachmentsOf(conversationId).removeAll()
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.#open.keys()].map((id) => this.#close(id)))
  }

  /** Ends the turn and the agent's process. */
  async #close(conversationId: string, why?: string): Promise<void> {
    const chat = this.#open.get(conversationId)
    this.#open.delete(conversationId)
    ;(await chat)?.close(why)
  }

  async #transcript(conversationId: string): Promise<Transcript> {
    const open = this.#open.get(conversationId)
    const transcript = open
      ? (await open).transcript
      : await Transcript.open(this.#deps.home.transcripts, conversationId)
    // A host that was killed has left its turn open, and the chat says so as it opens.
    return transcript.isUnfinished ? (await this.#chat(conversationId)).transcript : transcript
  }

  #chat(conversationId: string): Promise<Chat> {
    const known = this.#open.get(conversationId)
    if (known) return known
    const { home, link, conversations } = this.#deps
    const chat = Transcript.open(home.transcripts, conversationId).then(
      (transcript) =>
        new Chat(conversationId, transcript, {
          link: link(),
          redactor: conversations.secretsOf(conversationId).redactor,
          takesPieces: () => this.#takesPieces,
        }),
    )
    this.#open.set(conversationId, chat)
    chat.catch(() => this.#open.delete(conversationId))
    return chat
  }
}
