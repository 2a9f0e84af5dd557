import type { Result } from '../../../protocol/result.ts'
import { refIn } from '../../../protocol/selectors.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import type { Call, ToolName } from '../../../protocol/tools/index.ts'

/** The plain form, then while it runs, then when done. */
const VERBS: Record<ToolName, [string, string, string]> = {
  list_tabs: ['list', 'Listing', 'Listed'],
  list_frames: ['list', 'Listing', 'Listed'],
  open: ['open', 'Opening', 'Opened'],
  open_file: ['preview', 'Previewing', 'Previewed'],
  open_server: ['preview', 'Previewing', 'Previewed'],
  reload: ['reload', 'Reloading', 'Reloaded'],
  go: ['go', 'Going', 'Went'],
  close_tab: ['close', 'Closing', 'Closed'],
  resize: ['resize', 'Resizing', 'Resized'],
  inspect: ['look at', 'Looking at', 'Looked at'],
  observe: ['check', 'Checking', 'Checked'],
  read: ['read', 'Reading', 'Read'],
  wait_for: ['wait for', 'Waiting for', 'Waited for'],
  logs: ['read', 'Reading', 'Read'],
  screenshot: ['take', 'Taking', 'Took'],
  click: ['click', 'Clicking', 'Clicked'],
  hover: ['point at', 'Pointing at', 'Pointed at'],
  press_key: ['press', 'Pressing', 'Pressed'],
  fill: ['fill', 'Filling', 'Filled'],
  type: ['type in', 'Typing in', 'Typed in'],
  select: ['choose in', 'Choosing in', 'Chose in'],
  scroll: ['scroll', 'Scrolling', 'Scrolled'],
  drag: ['drag', 'Dragging', 'Dragged'],
  upload: ['upload', 'Uploading', 'Uploaded'],
  point: ['act at', 'Acting at', 'Acted at'],
  ask_user: ['ask', 'Asking', 'Asked'],
  batch: ['run', 'Running', 'Ran'],
}

const OBJECT_CHARS = 60
const STEP_CHARS = 200

function elementIn(args: object, result: Partial<Result>): string | undefined {
  const selector = 'selector' in args && typeof args.selector === 'string' ? args.selector : undefined
  if (result.target) return result.target.name || `a ${result.target.role || 'part of the page'}`
  return selector && (refIn(selector) ? 'an element' : selector.replace(/^text=/, ''))
}

function objectOf({ tool, args }: Call, result: Partial<Result>): string {
  switch (tool) {
    case 'list_tabs':
      return 'its tabs'
    case 'list_frames':
      return 'the frames'
    case 'open':
    case 'open_server':
      return args.url.replace(/^https?:\/\/([^/]*@)?|\/?[?#].*|\/$/g, '')
    case 'open_file':
      return args.path
    case 'go':
      return args.to
    case 'close_tab':
      return 'a tab'
    case 'ask_user':
      return `you: ${args.message}`
    case 'logs':
      return 'the logs'
    case 'screenshot':
      return 'a screenshot'
    case 'wait_for':
      return args.text ?? args.url ?? elementIn(args, result) ?? 'the page'
    case 'press_key':
      // A single character may be a part of a password.
      return [
        ...(args.modifiers ?? []),
        [...args.key].length > 1 || args.modifiers?.some((name) => name !== 'shift') ? args.key : 'a key',
      ].join('+')
    case 'upload':
      return args.paths.join(', ')
    case 'point':
      return 'a spot in the screenshot'
    case 'batch':
      return args.steps.length === 1 ? 'a step' : `${args.steps.length} steps`
    default:
      return elementIn(args, result) ?? 'the page'
  }
}

/** A call in plain words: as it runs without `result`, else as it ended. */
export function wordsFor(call: Call, result?: Result): string {
  const [plain, running, done] = VERBS[call.tool]
  if (call.tool === 'batch' && result?.steps?.length) {
    const told = call.args.steps.slice(0, result.steps.length).map(({ tool, ...args }, index) =>
      // Each step has passed its own tool's schema, which the compiler cannot follow.
      wordsFor({ tool, args: { ...args, tabId: call.args.tabId } } as Call, result.steps?.[index]),
    )
    return clip(told.join(' · '), STEP_CHARS)
  }
  const verb = result ? (result.ok ? done : `Could not ${plain}`) : running
  return `${verb} ${clip(foldSpace(objectOf(call, result ?? {})), OBJECT_CHARS)}`
}
