import { existsSync } from 'node:fs'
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
      const { conversation, home } = this.#deps
      const [cwd = '', path] = [conversation.folder(), await searchPath(home)]
      if (!existsSync(cwd)) throw new Error(`The project folder ${cwd} is gone. Put it back, or enter another.`)
      if (turn.signal.aborted) return
      this.#session = new AcpSession({ ...this.#deps, cwd, isOwnFolder: !conversation.info.project, path })
    }
    await this.#session.run(turn)
  }

  close(): void {
    this.#session?.close()
    this.#session = undefined
  }
}
