import { z } from 'zod'
import { providerSchema } from './providers.ts'

/** A model as the panel shows it. A key in the address is masked. */
const shownModelSchema = z.object({
  provider: providerSchema,
  address: z.string(),
  model: z.string(),
  hasKey: z.boolean(),
  vision: z.boolean().optional(),
})

const agentChoiceSchema = z.object({
  id: z.string(),
  label: z.string(),
  /** Found on this machine, and not in the settings. */
  isDetected: z.boolean(),
  /** Absent for an agent that is a program. */
  model: shownModelSchema.optional(),
})
export type AgentChoice = z.infer<typeof agentChoiceSchema>

/** What the user has filled in. It has no place for a command. */
const serverFormSchema = z.object({
  /** The agent that is being changed. Its key serves while the provider and the address stay the same. */
  editedId: z.string().optional(),
  provider: providerSchema,
  /** Empty for the provider's own. */
  address: z.string(),
  key: z.string(),
})
export type ServerForm = z.infer<typeof serverFormSchema>

const modelFormSchema = serverFormSchema.extend({ model: z.string(), vision: z.boolean().optional() })
export type ModelForm = z.infer<typeof modelFormSchema>

/** How the panel manages its agents. A key goes to the host, and no answer holds one. */
export const AGENT_METHODS = {
  agents: { params: z.null(), result: z.array(agentChoiceSchema) },
  listModels: { params: serverFormSchema, result: z.array(z.string()) },
  /** Sends one short message with the tools, as a chat would. */
  testModel: { params: modelFormSchema, result: z.null() },
  saveModel: { params: modelFormSchema, result: z.object({ agentId: z.string() }) },
  removeAgent: { params: z.object({ agentId: z.string() }), result: z.null() },
}
