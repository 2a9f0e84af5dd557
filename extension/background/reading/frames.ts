import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { FrameInfo } from '../../../protocol/result.ts'
import { refIn } from '../../../protocol/selectors.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitDocument } from '../guards/sites.ts'
import type { PageDocument } from '../page/page-document.ts'
import type { Tab } from '../tabs/tab.ts'

export type Scope = { frameId?: string; selector?: string }

const REPLACEMENTS = 5

export function stateOf(tab: Tab, document: PageDocument): FrameInfo['state'] {
  const isPlaceholder =
    !/^(?!about:blank)./.test(document.address.url) && tab.documents.pending.has(document.address.frameId)
  if (isPlaceholder || document.stage === 'committed') return 'loading'
  return document.error ? 'failed' : 'ready'
}

/** A frame that still awaits its first answer has no document, and is named by the frame alone. */
function awaitedFrames(context: ToolContext, documents: PageDocument[]): FrameInfo[] {
  const { op, tab } = context
  return [...tab.documents.pending].flatMap(([frameId, { url, parentDocumentId }]): FrameInfo[] => {
    const parent = documents.find(({ address }) => address.documentId === parentDocumentId)
    if (!parent || parent.block || documents.some(({ address }) => address.frameId === frameId)) return []
    return [
      {
        frameId: `fw${frameId}`,
        parentId: parent.frameId,
        url: op.redactor.clip(url, LIMITS.urlChars),
        state: 'loading',
      },
    ]
  })
}

export async function describeFrames(context: ToolContext): Promise<FrameInfo[]> {
  const { op, tab } = context
  const documents = await tab.documents.all(op)
  // The frames inside a blocked document are its content too, so they are not listed.
  const present = documents
    .filter((document) => !document.parent?.block)
    .map((document): FrameInfo => {
      const state = stateOf(tab, document)
      const awaited = state === 'loading' ? tab.documents.pending.get(document.address.frameId)?.url : undefined
      const url = op.redactor.clip(awaited ?? document.address.url, LIMITS.urlChars)
      return { frameId: document.frameId, parentId: document.parent?.frameId, url, state }
    })
  return [...present, ...awaitedFrames(context, documents)]
}

function unavailable(frameId: string, error?: string): ToolError {
  const why = error ? `failed to load (${error})` : 'is still loading. Use list_frames again in a moment'
  return new ToolError('FRAME_UNAVAILABLE', `Frame ${frameId} ${why}.`)
}

async function frameNamed(context: ToolContext, frameId: string): Promise<PageDocument> {
  const { op, tab } = context
  const documents = await tab.documents.all(op)
  const document = documents.find((candidate) => candidate.frameId === frameId)
  if (!document && awaitedFrames(context, documents).some((frame) => frame.frameId === frameId))
    throw unavailable(frameId)
  if (!document) {
    const name = JSON.stringify(op.redactor.clip(frameId, 40))
    throw new ToolError(
      'STALE_FRAME',
      `This tab has no frame ${name} now: it navigated or was removed. Use list_frames.`,
    )
  }
  await admitDocument(context, document)
  await op.until(tab.changed, () => stateOf(tab, document) !== 'loading', LIMITS.actionableMs)
  if (stateOf(tab, document) !== 'ready') throw unavailable(frameId, document.error)
  return document
}

/** The one document that a call names: by its ref, else by its frame ID, else the top one. */
export async function documentFor(context: ToolContext, { frameId, selector }: Scope): Promise<PageDocument> {
  const { op, tab } = context
  const named = frameId === undefined || frameId === 'main' ? undefined : await frameNamed(context, frameId.trim())
  const ref = selector && refIn(selector)
  const holder = ref ? tab.documents.known.find((document) => document.refs.includes(ref)) : undefined
  const document = holder ?? (ref ? undefined : named) ?? (await tab.documents.main(op))
  const hasWaited = await admitDocument(context, document)
  return hasWaited ? documentFor(context, { frameId, selector }) : document
}

/** Reads the named document. If that is the top one and it is replaced meanwhile, reads its successor. */
export async function reading<Value>(
  context: ToolContext,
  place: Scope,
  read: (document: PageDocument) => Promise<Value>,
): Promise<Value> {
  const { op } = context
  for (let replaced = 0; ; replaced++) {
    const document = await documentFor(context, place)
    try {
      return await read(document)
    } catch (error) {
      if (!document.isGone || op.isOver || replaced === REPLACEMENTS || (!document.isTop && place.frameId)) throw error
    }
  }
}
