import type { Arguments } from '../../../protocol/tools/index.ts'
import { retryUntilActionable } from '../actions/target.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { type Click, Collector } from '../extracting/collector.ts'
import { Sink } from '../extracting/sink.ts'
import type { Shortfall } from '../extracting/verdict.ts'
import { describe } from '../page/tracing.ts'
import { documentFor } from '../reading/frames.ts'
import type { Collection } from '../tabs/collection.ts'

type Args = Arguments<'extract'>

/** What the last call left unfinished, if this one asks for more of the same. */
function unfinished({ tab }: ToolContext, args: Args): Collection | undefined {
  if (!tab.collection) return undefined
  const { asked, document, url } = tab.collection
  // A frame gets a new ID with each page that it loads.
  const isSameFrame = [asked.frameId, document.frameId].includes(args.frameId)
  const isSameList =
    isSameFrame &&
    asked.selector === args.selector &&
    asked.next === args.next &&
    url === tab.documents.top?.address.url
  // A few rows in one file and then all in another were a trial, and no first part.
  const wasTrial = asked.saveAs !== args.saveAs && asked.maxRows !== undefined && args.maxRows === undefined
  const isSameOutput = (asked.saveAs === undefined) === (args.saveAs === undefined)
  return isSameList && isSameOutput && !wasTrial ? tab.collection : undefined
}

async function begin(context: ToolContext, asked: Args): Promise<Collection> {
  const { op } = context
  const { selector, next, frameId } = asked
  const document = await documentFor(context, { frameId, selector: selector ?? next })
  const { trait, notes } = await retryUntilActionable(op, document, () => document.call(op, 'findList', { selector }))
  for (const note of notes) op.note(note)
  const start = { given: 0, passed: 0, turns: 0, isTurning: false, skipsBlank: false, blanks: 0, hasGrown: false }
  return { asked, document, place: { selector, trait, columns: [] }, filled: new Set(), ...start }
}

export async function extract(context: ToolContext, args: Args, click: Click): Promise<void> {
  const { op, tab } = context
  const earlier = unfinished(context, args)
  const isPastFirstPage = tab.collection?.hasLeftPage && tab.collection.url === tab.documents.top?.address.url
  tab.collection = undefined
  const sink = new Sink(op, args)
  const collectorOf = (collection: Collection): Collector => new Collector(collection, { context, sink, click })
  const resumed =
    earlier && (await collectorOf(earlier).canGoOn().catch(ignoring(op, 'STALE_FRAME'))) ? earlier : undefined
  if (resumed) op.note(`This goes on after the ${resumed.given} rows of earlier calls.`)
  else if (earlier) op.note('The list has changed since the last call, so this starts again.')
  const collection = resumed ? { ...resumed, asked: args } : await begin(context, args)
  if (isPastFirstPage && !resumed) collection.previous = 'pages that an earlier call turned'
  const collector = collectorOf(collection)
  const [target, other] = await Promise.all(
    [args.selector, args.next].map((selector) => describe(op, collection.document, selector)),
  )
  // The clicks on `next` would leave that as the target.
  op.onEnd(() => Object.assign(op.trace, { target, other }))

  const finish = async (shortfall: Shortfall | undefined): Promise<void> => {
    const table = await sink.finish(collection, shortfall, resumed !== undefined)
    const partial = shortfall && `${shortfall.why}${shortfall.goesOn ? ' Call again to go on.' : ''}`
    op.report({ table, partial, settled: undefined, pending: undefined, target: undefined })
    if (shortfall?.goesOn) tab.collection = { ...collection, url: tab.documents.top?.address.url }
  }
  const shortfall = await collector.run().catch(async (error: unknown) => {
    if (!op.isOver && collection.given > 0) await finish({ why: 'These are the rows up to the error.', goesOn: true })
    throw error
  })
  await finish(shortfall)
  if (!shortfall?.goesOn) await collector.leave()
}
