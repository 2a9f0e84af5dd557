import { existsSync, rmdirSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { searchPath } from '../../../shared/setup-record.ts'
import type { AgentDeps, ChatAgent, Turn } from '../agent.ts'
import type { Start } from './agent-process.ts'
import { AcpSession } from './session.ts'

type Deps = AgentDeps & Pick<Start, 'settings' | 'network'>

/** Any agent that speaks ACP. Its program starts at the first turn, and again at the next one after it has ended. */
export class AcpAgent implements ChatAgent {
  readonly #deps: Deps
  #session: AcpSession | undefined

  constructor(deps: Deps) {
    this.#deps = deps
  }

  async run(turn: Turn): Promise<void> {
    if (!this.#session?.isOpen) {
      this.close()
      const [cwd, path] = await Promise.all([this.#workingFolder(), searchPath(this.#deps.home)])
      if (turn.signal.aborted) return
      this.#session = new AcpSession({ ...this.#deps, cwd, isOwnFolder: cwd === this.#ownFolder, path })
    }
    await this.#session.run(turn)
  }

  close(): void {
    this.#session?.close()
    this.#session = undefined
    try {
      rmdirSync(this.#ownFolder)
    } catch {
      // There is none, or the agent has left files in it, which the user may want.
    }
  }

  get #ownFolder(): string {
    return join(this.#deps.home.agentFolders, this.#deps.conversation.info.id)
  }

  async #workingFolder(): Promise<string> {
    const { project } = this.#deps.conversation.info
    if (project) {
      if (existsSync(project)) return project
      throw new Error(`The project folder ${project} is gone. Put it back, or start a new conversation.`)
    }
    await mkdir(this.#ownFolder, { recursive: true, mode: 0o700 })
    return this.#ownFolder
  }
}
