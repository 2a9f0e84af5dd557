import { messageOf, ToolError } from '../../protocol/errors.ts'
import { LINK_VERSION } from '../../protocol/identity.ts'
import type { Problems } from '../../protocol/panel-link.ts'
import type { Message } from '../../protocol/rpc.ts'
import { policyOf } from '../../protocol/settings.ts'
import { mismatch } from '../../protocol/versions.ts'
import { JournalFiles } from '../journal/files.ts'
import { Journal } from '../journal/journal.ts'
import { SecretStore } from '../secrets/store.ts'
import { LiveSettings } from '../settings/live-settings.ts'
import type { Home } from '../shared/home.ts'
import type { Log } from '../shared/log.ts'
import { VERSION, VERSIONS } from '../shared/version.ts'
import { Attachments } from '../workspace/files/attachments.ts'
import { nameOf, type ProfileIdentity, rename } from './browser-names.ts'
import { Chats } from './chat/chats.ts'
import { ExtensionLink, type Hello, type Welcome } from './conversations/extension-link.ts'
import { flowServices } from './conversations/flow-services.ts'
import { journalServices, secretServices } from './conversations/panel-services.ts'
import { Conversations } from './conversations/registry.ts'
import { servicesOf } from './conversations/services.ts'
import { keepHandoverKey, takeHandoverKey } from './handover-key.ts'
import { serveClient } from './socket/client-session.ts'
import { type LocalServer, listenLocally, type ServeCommand } from './socket/server.ts'

type Options = {
  home: Home
  log: Log
  clientLines(): Welcome['clientLines']
  /** Set on the profile of `tabreins launch`. */
  launcherPid?: number
  serveCommand?: ServeCommand
  send(message: Message): void
}

const SWEEP_MS = 3_600_000

/** Serves one browser profile to local clients, over whatever carries messages to its extension. */
export class ProfileHost {
  /** Set once it takes clients, and so not if it has only answered a ping or refused its extension. */
  listening: LocalServer | undefined
  readonly #options: Options
  readonly #link: ExtensionLink
  readonly #settings: LiveSettings
  readonly #journal: Journal
  readonly #conversations: Conversations
  readonly #chats: Chats
  #server: Promise<LocalServer> | undefined
  #profile: ProfileIdentity | undefined

  constructor(options: Options) {
    this.#options = options
    const { home, log } = options
    const settings: LiveSettings = new LiveSettings(home.config, (changed) => {
      this.#link.sendPolicy(policyOf(changed))
      void journal.sweep()
    })
    const journal = new Journal({
      files: new JournalFiles(home.journal),
      days: () => (settings.isKnown ? settings.current.history.days : undefined),
    })
    const storedSecrets = new SecretStore(home)
    const attachmentsOf = (conversationId: string): Attachments => new Attachments(home.attachments, conversationId)
    this.#settings = settings
    this.#journal = journal
    for (const { problemChanged } of [settings, journal])
      problemChanged.listen(() => this.#link.sendProblems(this.#problems))
    this.#conversations = new Conversations(() => this.#link, { settings, log, journal, storedSecrets, home })
    const services = servicesOf(this.#conversations, this.#settings)
    this.#chats = new Chats({
      home: options.home,
      settings: this.#settings,
      conversations: this.#conversations,
      attachmentsOf,
      link: () => this.#link,
    })
    this.#link = new ExtensionLink(
      options.send,
      {
        ...services,
        ...this.#chats.services,
        ...journalServices(this.#conversations, (notice) => this.#link.sendStep(notice)),
        ...secretServices(storedSecrets),
        ...flowServices(this.#conversations, home),
        hello: (hello) => this.#welcome(hello),
        keepHandoverKey: ({ profileId, key }) => keepHandoverKey(options.home, profileId, key),
        takeHandoverKey: ({ profileId }) => takeHandoverKey(options.home, profileId),
        renameBrowser: ({ name }) => this.#rename(name),
        stop: (params) => Promise.all([services.stop(params), this.#chats.stop(params.conversationId)]),
        renamed: (params) => Promise.all([services.renamed(params), this.#chats.rename(params)]),
        endConversation: async (params, signal) => {
          await this.#chats.end(params.conversationId, 'Ended.')
          return services.endConversation(params, signal)
        },
      },
      options.log,
    )
  }

  get isBusy(): boolean {
    return this.#conversations.isBusy || this.#link.isInAnyTurn
  }

  receive(message: unknown): void {
    this.#link.receive(message)
  }

  /** Answers every open call with CONNECTION_LOST. Conversations live on in the extension. */
  async close(): Promise<void> {
    this.#settings.close()
    this.#link.close()
    await this.#chats.closeAll()
    const server = await this.#server?.catch(() => undefined)
    await server?.close()
  }

  get #problems(): Problems {
    return { settings: this.#settings.problem?.message, journal: this.#journal.problem }
  }

  async #welcome(hello: Hello): Promise<Welcome> {
    this.#server ??= this.#listen(hello)
    const server = await this.#server
    this.listening = server
    return {
      linkVersion: LINK_VERSION,
      version: VERSION,
      policy: policyOf(this.#settings.current),
      browserName: server.name,
      clientLines: this.#options.clientLines(),
      problems: this.#problems,
    }
  }

  async #rename(typed: string): Promise<string> {
    const server = await this.#server
    if (!server || !this.#profile) throw new ToolError('NOT_CONNECTED', 'The host is still starting. Try again.')
    server.rename(await rename(this.#options.home, this.#profile, typed))
    return server.name
  }

  /** A refused extension leaves no socket to ask, so clients learn the reason from the log. */
  #refusal(reason: string): ToolError {
    this.#options.log({ event: 'refused', reason })
    return new ToolError('NOT_CONNECTED', reason)
  }

  async #listen(hello: Hello): Promise<LocalServer> {
    const { home, log, launcherPid } = this.#options
    const skew = mismatch({ part: 'extension', ...hello }, { part: 'host', ...VERSIONS })
    if (skew) throw this.#refusal(skew)
    this.#conversations.restore(hello.conversations, hello.endedByUser)
    const sweep = (): unknown => Promise.allSettled([this.#journal.sweep(), Attachments.sweep(home.attachments)])
    sweep()
    setInterval(sweep, SWEEP_MS).unref()
    try {
      const browser = hello.browser.toLowerCase().replace(/[^a-z\d]+/g, '-')
      this.#profile = { browser, profileId: hello.profileId, launcherPid }
      const profile = { ...this.#profile, name: await nameOf(home, this.#profile) }
      const server = await listenLocally(
        home,
        profile,
        (socket) => serveClient(socket, this.#conversations, () => this.#link.ping()),
        this.#options.serveCommand,
      )
      log({ event: 'connected', name: profile.name, host: VERSION, extension: hello.version })
      return server
    } catch (error) {
      throw this.#refusal(
        `The host cannot listen in ${home.run}: ${messageOf(error)}. Make that a folder that you can write.`,
      )
    }
  }
}
