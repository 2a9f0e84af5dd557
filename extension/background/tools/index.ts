import { ToolError } from '../../../protocol/errors.ts'
import type { Arguments, Call, FlowTool, Output, Step, StepTool, ToolName } from '../../../protocol/tools/index.ts'
import { declarationOf, isFlowCall, isToolName } from '../../../protocol/tools/index.ts'
import { HOW_TO_UPDATE } from '../../../protocol/versions.ts'
import type { Need } from '../actions/entering.ts'
import { reportOutcome, requirePage } from '../actions/outcome.ts'
import { enterLoaded } from '../actions/reviving.ts'
import { followUserNavigation } from '../actions/user-navigation.ts'
import type { Findings } from '../base/operation.ts'
import type { DialogWishes } from '../cdp/dialogs.ts'
import type { CallContext, ToolContext } from '../context/tool-context.ts'
import { replay } from '../flows/replay.ts'
import { admitTab } from '../guards/sites.ts'
import { lastKnownPage } from '../registry/listing.ts'
import { askUser } from './ask-user.ts'
import { audit } from './audit.ts'
import { batch } from './batch.ts'
import { click } from './click.ts'
import { closeTab } from './close-tab.ts'
import { download } from './download.ts'
import { drag } from './drag.ts'
import { editText } from './edit-text.ts'
import { extract } from './extract.ts'
import { fill } from './fill.ts'
import { go } from './go.ts'
import { hover } from './hover.ts'
import { inspect } from './inspect.ts'
import { listFrames } from './list-frames.ts'
import { listTabs } from './list-tabs.ts'
import { logs } from './logs.ts'
import { mock } from './mock.ts'
import { observe } from './observe.ts'
import { open, openFile, openServer } from './open.ts'
import { pageTool } from './page-tool.ts'
import { point } from './point.ts'
import { pressKey } from './press-key.ts'
import { read } from './read.ts'
import { reload } from './reload.ts'
import { resize } from './resize.ts'
import { screenshot } from './screenshot.ts'
import { scroll } from './scroll.ts'
import { select } from './select.ts'
import { storage } from './storage.ts'
import { type } from './type.ts'
import { upload } from './upload.ts'
import { waitFor } from './wait-for.ts'

/** A handler returns its tool's output. What must be told even if it fails later, it gives to `op.report` at once. */
type Handler<Context, Args, Returned> = (context: Context, args: Args) => Promise<Returned>
// biome-ignore lint/suspicious/noConfusingVoidType: a handler need not return anything
type OrNothing<Returned> = Returned | void
type InTab = { tabId: string; observe?: string } & DialogWishes

function inTab(context: CallContext, { tabId, observe }: InTab): ToolContext {
  const tab = context.services.registry.tabNamed(context.conversation, tabId)
  context.op.report({ tabId: tab.id })
  context.op.trace.page = lastKnownPage(tab)
  return { ...context, tab, observes: observe }
}

function sendsInput(tool: string): boolean {
  return isToolName(tool) && declarationOf(tool).effect === 'acts'
}

function onTab<Args, Returned>(
  need: Need,
  handler: Handler<ToolContext, Args, Returned>,
): Handler<CallContext, Args & InTab, Returned | undefined> {
  return async (call, args) => {
    const named = inTab(call, args)
    // The way out of a blocked site is always open.
    if (need !== 'exit' && need !== 'close') await admitTab(named)
    const context = await enterLoaded(named, need, args)
    if (need === 'page' || need === 'input') await context.tab.preview?.requireAtOrigin(context.op)
    if (need !== 'records') await followUserNavigation(context, sendsInput(context.op.run.tool))
    const { flowStep } = context.op.run
    return flowStep ? replay(context, flowStep, args, handler) : handler(context, args)
  }
}

/** An action ends by showing its outcome. */
function action<Args, Returned extends OrNothing<Findings>>(
  need: Need,
  handler: Handler<ToolContext, Args, Returned>,
): Handler<CallContext, Args & InTab, Returned | undefined> {
  return onTab(need, async (context, args: Args) => {
    const output = await handler(context, args)
    context.op.report(output ?? {})
    // A flow's step shows nothing, unless it fails.
    if (context.op.run.flowStep) await requirePage(context)
    else await reportOutcome(context, context.observes)
    return output
  })
}

/** A look that verifies a preview. */
function verifying<Args, Returned>(
  handler: Handler<ToolContext, Args, Returned>,
): Handler<ToolContext, Args, Returned> {
  return async (context, args) => {
    const output = await handler(context, args)
    context.tab.preview?.setVerified(true)
    return output
  }
}

const STEPS: { [Name in StepTool]: Handler<ToolContext, Omit<Arguments<Name>, 'tabId'>, OrNothing<Output<Name>>> } = {
  click,
  hover,
  press_key: pressKey,
  fill,
  edit_text: editText,
  type,
  select,
  scroll,
  wait_for: verifying(waitFor),
  observe: verifying(observe),
}

async function runStep(context: ToolContext, step: Step): Promise<void> {
  // The table is keyed by the step's own tool, which the compiler cannot follow through the lookup.
  context.op.report((await (STEPS[step.tool] as Handler<ToolContext, Step, OrNothing<Findings>>)(context, step)) ?? {})
}

const HANDLERS: {
  [Name in Exclude<ToolName, FlowTool>]: Handler<CallContext, Arguments<Name>, OrNothing<Output<Name>>>
} = {
  list_tabs: listTabs,
  list_frames: onTab('page', listFrames),
  open,
  open_file: openFile,
  open_server: openServer,
  reload: action('exit', reload),
  go: action('exit', go),
  close_tab: onTab('close', closeTab),
  resize: action('input', resize),
  inspect: onTab('page', verifying(inspect)),
  observe: onTab('page', verifying(observe)),
  read: onTab('page', read),
  wait_for: onTab('page', verifying(waitFor)),
  logs: onTab('records', logs),
  screenshot: onTab('input', screenshot),
  click: action('input', click),
  hover: action('input', hover),
  press_key: action('input', pressKey),
  fill: action('page', fill),
  edit_text: action('page', editText),
  type: action('input', type),
  select: action('page', select),
  scroll: action('page', scroll),
  drag: action('input', drag),
  upload: action('input', upload),
  point: action('input', point),
  extract: onTab('page', (context, args: Arguments<'extract'>) => extract(context, args, click)),
  download: onTab('input', download),
  mock: onTab('exit', mock),
  storage: onTab('input', storage),
  audit: onTab('page', audit),
  page_tool: onTab('page', pageTool),
  ask_user: (context, args) => askUser(inTab(context, args), args),
  batch: action('page', (context, args: Arguments<'batch'>) => batch(context, args, runStep)),
}

function run<Name extends keyof typeof HANDLERS>(context: CallContext, call: Call<Name>): Promise<OrNothing<Findings>> {
  return HANDLERS[call.tool](context, call.args)
}

export async function handle(context: CallContext, call: Call): Promise<void> {
  const { op, conversation } = context
  if (isFlowCall(call))
    throw new ToolError(
      'INVALID_ARGUMENT',
      `${call.tool} must be run by the host, not the extension. ${HOW_TO_UPDATE.host}`,
    )
  for (const text of op.run.flowStep?.secrets ?? []) conversation.vault.addEntered({ text }, '')
  op.report((await run(context, call)) ?? {})
}
