import { homedir } from 'node:os'
import { isAbsolute } from 'node:path'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { stepOf } from '../../journal/views.ts'
import type { LiveSettings } from '../../settings/live-settings.ts'
import type { Home } from '../../shared/home.ts'
import { findProject } from '../../workspace/files/project.ts'
import type { ChatServices, ExtensionLink } from '../conversations/extension-link.ts'
import type { Conversations } from '../conversations/registry.ts'
import { knownAgents } from './agents.ts'
import { Chat } from './chat.ts'
import { exportMarkdown } from './markdown.ts'
import { addOllama, findOllama } from './ollama.ts'
import { Transcript } from './transcript.ts'

type Deps = { home: Home; settings: LiveSettings; conversations: Conversations; link(): ExtensionLink }

/** As people paste a folder: in quotes, or from their home. */
async function projectAt(typed: string): Promise<string> {
  const path = typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^~(?=$|[/\\])/, () => homedir())
  const project = isAbsolute(path) ? await findProject(path) : undefined
  if (project) return project
  throw new ToolError('PATH_REFUSED', "Give the whole path of the project's folder, such as ~/code/shop.")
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
    const { home, settings, conversations } = this.#deps
    return {
      agents: async () => (await this.#agents()).map(({ id, label, isDetected }) => ({ id, label, isDetected })),
      findOllama,
      addOllama: ({ model }) => addOllama(settings.file, model),
      entries: async ({ conversationId, takesPieces = false }) => {
        this.#takesPieces ||= takesPieces
        return (await this.#transcript(conversationId)).entries
      },
      transcripts: () => Transcript.list(home.transcripts),
      exportTranscript: async ({ conversationId }) => exportMarkdown(await this.#transcript(conversationId)),
      describeTranscript: async ({ conversationId }) => {
        const { title, project } = (await this.#chat(conversationId)).transcript
        return { title, project }
      },
      deleteTranscript: async ({ conversationId }) => {
        await this.close(conversationId, 'Deleted.')
        await (await this.#transcript(conversationId)).delete()
        return null
      },
      permit: async ({ conversationId, entryId, optionId }) => {
        ;(await this.#open.get(conversationId))?.permit(entryId, optionId)
        return null
      },
      pickProject: async ({ conversation: info, path }) => {
        const [conversation, project] = [conversations.adopt(info), await projectAt(path)]
        if (conversation.info.project)
          throw new ToolError('INVALID_ARGUMENT', 'This conversation has a project. Start a new one for another.')
        // An agent that is running was started in another folder.
        await this.close(info.id, 'Stopped, to move to the project.')
        ;(await this.#chat(info.id)).transcript.write({ project })
        conversation.info.project = project
        return project
      },
      startTurn: async ({ conversation: info, agentId, message, tabIds }) => {
        if ((message?.text.length ?? 0) > LIMITS.chatMessageChars)
          throw new ToolError('TOO_LARGE', 'A message can have 100,000 characters. Send less.')
        const [chat, agents] = await Promise.all([this.#chat(info.id), this.#agents()])
        const agent = agents.find(({ id }) => id === agentId)
        if (!agent) throw new ToolError('INVALID_ARGUMENT', 'That agent is no longer in the settings. Pick another.')
        chat.start(
          agent,
          { conversation: conversations.adopt(info), home, credentials: conversations.credentials },
          message,
          tabIds,
        )
        return null
      },
    }
  }

  async stop(conversationId: string): Promise<void> {
    ;(await this.#open.get(conversationId))?.stop('Stopped.')
  }

  /** Ends the turn and the agent's process. The transcript stays. */
  async close(conversationId: string, why: string): Promise<void> {
    const chat = this.#open.get(conversationId)
    this.#open.delete(conversationId)
    ;(await chat)?.close(why)
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled(
      [...this.#open.keys()].map((id) => this.close(id, 'The browser or the host stopped during this answer.')),
    )
  }

  #agents(): ReturnType<typeof knownAgents> {
    const { home, settings } = this.#deps
    settings.check()
    return knownAgents(home, settings.current)
  }

  async #transcript(conversationId: string): Promise<Transcript> {
    return (
      (await this.#open.get(conversationId))?.transcript ?? Transcript.open(this.#deps.home.transcripts, conversationId)
    )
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
