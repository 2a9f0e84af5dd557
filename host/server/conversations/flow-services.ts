import { mkdir, realpath } from 'node:fs/promises'
import { join } from 'node:path'
import type { HOST_FLOW_METHODS } from '../../../protocol/browser-link.ts'
import { messageOf, ToolError } from '../../../protocol/errors.ts'
import type { FLOW_METHODS, FlowListing, FlowPlace } from '../../../protocol/flows/panel.ts'
import type { RecordedStep } from '../../../protocol/flows/recording.ts'
import { Redactor } from '../../../protocol/redact.ts'
import type { Handlers } from '../../../protocol/rpc.ts'
import { MASK } from '../../../protocol/text.ts'
import type { Call } from '../../../protocol/tools/index.ts'
import { parseCall } from '../../../protocol/tools/parse-call.ts'
import { valuesToAskFor } from '../../flows/declared-inputs.ts'
import { findFlows } from '../../flows/find.ts'
import { flowName } from '../../flows/format.ts'
import { movesIn } from '../../flows/moves.ts'
import { describeSteps } from '../../flows/plan.ts'
import { readFlow } from '../../flows/read.ts'
import { draftFlow, type Source, saveFlow } from '../../flows/save.ts'
import type { Home } from '../../shared/home.ts'
import { localDisk } from '../../workspace/files/disk.ts'
import { cleanName } from '../../workspace/files/file-kinds.ts'
import { SavedFiles } from '../../workspace/files/saved-files.ts'
import type { Conversations } from './registry.ts'

const MOST_LISTED = 200
/** The journal keeps only what kind of step it was. */
const SOMEWHERE = { token: '-', action: 'click', x: 0, y: 0 }

async function listingOf(folder: string, place: FlowPlace): Promise<FlowListing> {
  const name = flowName(place.path)
  try {
    const file = await readFlow(localDisk(folder), place.path)
    const inputs = Object.entries(file.flow.inputs ?? {}).map(([own, input]) => ({ name: own, ...input }))
    return { ...place, name: file.flow.name ?? name, inputs, steps: describeSteps(file) }
  } catch (error) {
    return { ...place, name, inputs: [], steps: [], problem: messageOf(error) }
  }
}

function callOf({ tool, args, tabId, trace }: RecordedStep): Call {
  const elements = { selector: trace.target && 'e0', to: trace.other && 'e0' }
  return parseCall(
    tool,
    tool === 'point' ? { tabId, ...SOMEWHERE } : JSON.parse(JSON.stringify({ tabId, ...args, ...elements })),
  )
}

/** What the side panel does with flows. */
export function flowServices(
  conversations: Conversations,
  home: Home,
): Handlers<typeof FLOW_METHODS & typeof HOST_FLOW_METHODS> {
  const ownFolder = (): Promise<string> =>
    mkdir(home.flows, { recursive: true, mode: 0o700 }).then(() => realpath(home.flows))
  const sourceOf = async (id: string): Promise<Source & { project?: string }> => {
    const [live, records] = [conversations.withId(id), await conversations.journal.read(id)]
    const source = (await live?.recorder.source()) ?? { moves: movesIn(records, new Map()), redactor: new Redactor() }
    return { ...source, project: live ? live.info.project : records.at(-1)?.conversation.project }
  }
  return {
    listFlows: async ({ projects }) => {
      const listing = [undefined, ...new Set(projects)].map(async (project) => {
        const folder = project ?? (await ownFolder())
        return Promise.all(
          (await findFlows(folder)).slice(0, MOST_LISTED).map((path) => listingOf(folder, { project, path })),
        )
      })
      return (await Promise.all(listing)).flat()
    },
    draftFlow: async ({ conversationId }) => {
      const source = await sourceOf(conversationId)
      try {
        return {
          steps: draftFlow(source, { name: '', inputs: new Map() }).steps,
          values: valuesToAskFor(source.moves, source.redactor),
        }
      } catch (error) {
        if (error instanceof ToolError && error.code === 'INVALID_ARGUMENT') return { steps: [], values: [] }
        throw error
      }
    },
    saveFlow: async ({ conversationId, name, inputs }, signal) => {
      if (!name.trim()) throw new ToolError('INVALID_ARGUMENT', 'Give the flow a name.')
      const { project, ...source } = await sourceOf(conversationId)
      const file = cleanName(
        `${name
          .trim()
          .toLowerCase()
          .replace(/[^\p{L}\p{N}]+/gu, '-')
          .slice(0, 50)}.flow.json`,
      )
      const place = {
        disk: localDisk(project ?? (await ownFolder())),
        path: project ? join('flows', file) : file,
        files: new SavedFiles(),
      }
      const { path, notes } = await saveFlow(
        source,
        place,
        { name: name.trim().slice(0, 200), inputs: new Map(Object.entries(inputs)) },
        signal,
      )
      return { file: path, notes }
    },
    runFlow: async ({ conversation: info, flow, inputs }, signal) => {
      const conversation = conversations.adopt(info)
      const call = parseCall('run_flow', { path: flow.path, inputs })
      const flowFolder = flow.project === undefined ? await ownFolder() : undefined
      const { result } = await conversation.call({
        call,
        options: { isPatient: true },
        flowFolder,
        signal,
        onProgress: () => {},
      })
      const { completed = 0, requested = 0, error, notes = [] } = result
      return { completed, requested, error, notes }
    },
    recordedStep: ({ conversation: info, step }) => {
      const { tabId, url, trace, args } = step
      const target = trace.target && { role: trace.target.role, name: trace.target.text ?? trace.target.name }
      const result = { ok: true, tabId, url, target, expected: trace.isSecret ? MASK : `${args.value ?? ''}` }
      conversations.adopt(info).recorder.addByHand(callOf(step), { result, trace })
      return null
    },
  }
}
