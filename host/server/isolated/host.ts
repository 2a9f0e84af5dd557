import { isDeepStrictEqual } from 'node:util'
import type { ConversationInfo } from '../../../protocol/browser-link.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Settings } from '../../../protocol/settings.ts'
import { Journal } from '../../journal/journal.ts'
import { SecretStore } from '../../secrets/store.ts'
import { LiveSettings } from '../../settings/live-settings.ts'
import type { Home } from '../../shared/home.ts'
import type { Log } from '../../shared/log.ts'
import { Conversations } from '../conversations/registry.ts'
import { servicesOf } from '../conversations/services.ts'
import { serveClient } from '../socket/client-session.ts'
import { type LocalServer, listenLocally, type ServeCommand } from '../socket/server.ts'
import { IsolatedLink } from './isolated-link.ts'
import { SharedBrowser } from './shared-browser.ts'

/** How long a new host waits for the client that started it. */
const FIRST_CLIENT_MS = 3_000

/** Serves isolated conversations from one browser of its own. `onDone` is called when the last one has ended. */
export class IsolatedHost {
  readonly #browser: SharedBrowser
  readonly #settings: LiveSettings
  readonly #conversations: Conversations
  readonly #links = new Set<IsolatedLink>()
  readonly #server: Promise<LocalServer>
  #network: Settings['isolated']

  constructor(home: Home, log: Log, onDone: () => void, serveCommand?: ServeCommand) {
    this.#browser = new SharedBrowser(home.isolated)
    this.#settings = new LiveSettings(home.config, (settings) => this.#apply(settings))
    this.#network = this.#settings.current.isolated
    // `sites` does not hold here, so signing in as the user would be a way around it.
    const storedSecrets = new SecretStore(home, () => {
      const { deny, look, confirm } = this.#settings.current.sites
      return [...deny, ...look, ...confirm]
    })
    const deps = { settings: this.#settings, log, journal: new Journal(), storedSecrets, home }
    this.#conversations = new Conversations((info) => this.#linkFor(info, log), deps)
    this.#conversations.onEmpty = onDone
    const identity = { name: 'isolated', profileId: 'isolated', isolatedSince: Date.now() }
    this.#server = listenLocally(home, identity, (socket) => serveClient(socket, this.#conversations), serveCommand)
    this.#server.then(() => setTimeout(() => this.#conversations.isEmpty && onDone(), FIRST_CLIENT_MS), onDone)
  }

  async close(): Promise<void> {
    this.#settings.close()
    await this.#server.then((server) => server.close()).catch(() => {})
    await this.#browser.close()
  }

  #linkFor({ id, name }: ConversationInfo, log: Log): IsolatedLink {
    const expire = (): void => {
      const conversation = this.#conversations.withId(id)
      if (conversation && name !== undefined) void this.#conversations.end(conversation)
    }
    const idle = setTimeout(expire, LIMITS.isolatedIdleMs)
    const link: IsolatedLink = new IsolatedLink({
      browser: this.#browser,
      services: servicesOf(this.#conversations, this.#settings),
      log,
      secrets: this.#conversations.secretsOf(id),
      settings: () => this.#settings.current,
      conversation: () => this.#conversations.withId(id),
      onActivity: () => idle.refresh(),
      onEnd: () => {
        clearTimeout(idle)
        this.#links.delete(link)
      },
    })
    this.#links.add(link)
    return link
  }

  #apply(settings: Settings): void {
    const before = this.#network
    this.#network = settings.isolated
    for (const link of this.#links) {
      if (isDeepStrictEqual(before, settings.isolated)) link.sendPolicy(settings)
      else void link.retire('The settings for isolated conversations changed.')
    }
    const { headless, trustLocalCertificates } = settings.isolated
    if (before.headless !== headless || before.trustLocalCertificates !== trustLocalCertificates)
      void this.#browser.close()
  }
}
