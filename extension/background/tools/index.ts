import type { Arguments, Call, Step, StepTool, ToolName } from '../../../protocol/tools/index.ts'
import { reportOutcome } from '../acting/outcome.ts'
import { enterLoaded } from '../acting/reviving.ts'
import type { DialogWishes } from '../browser/dialogs.ts'
import type { Operation } from '../operation.ts'
import { admitTab } from '../sites/approval.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Need } from '../tabs/entering.ts'
import { tabNamed } from '../tabs/registry.ts'
import type { Tab } from '../tabs/tab.ts'
import { askUser } from './ask-user.ts'
import { batch } from './batch.ts'
import { click } from './click.ts'
import { closeTab } from './close-tab.ts'
import { drag } from './drag.ts'
import { fill } from './fill.ts'
import { go } from './go.ts'
import { hover } from './hover.ts'
import { inspect } from './inspect.ts'
import { listFrames } from './list-frames.ts'
import { listTabs } from './list-tabs.ts'
import { logs } from './logs.ts'
import { observe } from './observe.ts'
import { open, openFile, openServer } from './open.ts'
import { point } from './point.ts'
import { pressKey } from './press-key.ts'
import { read } from './read.ts'
import { reload } from './reload.ts'
import { resize } from './resize.ts'
import { screenshot } from './screenshot.ts'
import { scroll } from './scroll.ts'
import { select } from './select.ts'
import { type } from './type.ts'
import { upload } from './upload.ts'
import { waitFor } from './wait-for.ts'

type Handler<Args> = (op: Operation, conversation: Conversation, args: Args) => Promise<void>
type TabHandler<Args> = (op: Operation, tab: Tab, args: Args) => Promise<void>
type InTab = { tabId: string; observe?: string } & DialogWishes

function onTab<Args extends InTab>(need: Need, handler: TabHandler<Args>): Handler<Args> {
  return async (op, conversation, args) => {
    const named = tabNamed(conversation, args.tabId)
    // The way out of a closed site is always open.
    if (need !== 'exit' && need !== 'close') await admitTab(op, named)
    const tab = await enterLoaded(op, named, need, args)
    if (need === 'page' || need === 'input') await tab.preview?.requireAtOrigin(op)
    await handler(op, tab, args)
  }
}

/** An action ends by showing its outcome. */
function action<Args extends InTab>(need: Need, handler: TabHandler<Args>): Handler<Args> {
  return onTab(need, async (op, tab, args) => {
    op.observes = args.observe
    await handler(op, tab, args)
    await reportOutcome(op, tab, args.observe)
  })
}

/** A look that counts as checking a preview. */
function check<Args>(handler: TabHandler<Args>): TabHandler<Args> {
  return async (op, tab, args) => {
    await handler(op, tab, args)
    tab.preview?.setChecked(true)
  }
}

const STEPS: { [Name in StepTool]: TabHandler<Omit<Arguments<Name>, 'tabId'>> } = {
  click,
  hover,
  press_key: pressKey,
  fill,
  type,
  select,
  scroll,
  wait_for: check(waitFor),
  observe: check(observe),
}

function runStep(op: Operation, tab: Tab, step: Step): Promise<void> {
  // The table is keyed by the step's own tool, which the compiler cannot follow through the lookup.
  return (STEPS[step.tool] as TabHandler<Step>)(op, tab, step)
}

const HANDLERS: { [Name in ToolName]: Handler<Arguments<Name>> } = {
  list_tabs: listTabs,
  list_frames: onTab('page', listFrames),
  open,
  open_file: openFile,
  open_server: openServer,
  reload: action('exit', reload),
  go: action('exit', go),
  close_tab: onTab('close', closeTab),
  resize: action('input', resize),
  inspect: onTab('page', check(inspect)),
  observe: onTab<Arguments<'observe'>>('page', check(observe)),
  read: onTab('page', read),
  wait_for: onTab<Arguments<'wait_for'>>('page', check(waitFor)),
  logs: onTab('records', logs),
  screenshot: onTab('input', screenshot),
  click: action<Arguments<'click'>>('input', click),
  hover: action<Arguments<'hover'>>('input', hover),
  press_key: action<Arguments<'press_key'>>('input', pressKey),
  fill: action<Arguments<'fill'>>('page', fill),
  type: action<Arguments<'type'>>('input', type),
  select: action<Arguments<'select'>>('page', select),
  scroll: action<Arguments<'scroll'>>('page', scroll),
  drag: action('input', drag),
  upload: action('input', upload),
  point: action('input', point),
  ask_user: (op, conversation, args) => askUser(op, tabNamed(conversation, args.tabId), args),
  batch: action('page', (op, tab, args) => batch(op, tab, args, runStep)),
}

export function handle<Name extends ToolName>(
  op: Operation,
  conversation: Conversation,
  call: Call<Name>,
): Promise<void> {
  return HANDLERS[call.tool](op, conversation, call.args)
}
