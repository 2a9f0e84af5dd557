import { chmod } from 'node:fs/promises'
import type { AGENT_METHODS } from '../../../protocol/agent-setup.ts'
import type { Handlers } from '../../../protocol/rpc.ts'
import type { Settings } from '../../../protocol/settings.ts'
import { setSetting, unsetSetting } from '../../settings/edit-settings.ts'
import type { LiveSettings } from '../../settings/live-settings.ts'
import type { Home } from '../../shared/home.ts'
import { freeIdFor, modelFrom, serverFrom } from './agent-form.ts'
import { choiceOf, knownAgents } from './agents.ts'
import { Transcript } from './transcript.ts'

/** How the panel lists, adds, changes and removes agents. */
export function agentServices(home: Home, live: LiveSettings): Handlers<typeof AGENT_METHODS> {
  const settings = (): Settings => {
    live.check()
    return live.current
  }
  return {
    agents: async () => (await knownAgents(home, settings())).map(choiceOf),
    listModels: async (form, signal) => {
      const { tryListing } = await import('./loop/trials.ts')
      return tryListing(serverFrom(form, settings()), settings().chat, signal)
    },
    testModel: async (form, signal) => {
      const { tryModel } = await import('./loop/trials.ts')
      await tryModel(modelFrom(form, settings()), settings().chat, signal)
      return null
    },
    saveModel: (form) =>
      live.edit(async (file) => {
        const model = modelFrom(form, settings())
        const agentId =
          form.editedId ??
          freeIdFor(form, [...Object.keys(settings().agents), ...(await Transcript.agentIds(home.transcripts))])
        await setSetting(file, ['agents', agentId], [JSON.stringify(model)])
        // The user may have made the file themselves, for all to read.
        if (model.apiKey) await chmod(file, 0o600)
        return { agentId }
      }),
    removeAgent: async ({ agentId }) => {
      await live.edit((file) => unsetSetting(file, ['agents', agentId]))
      return null
    },
  }
}
