import type { Result } from '../../../protocol/result.ts'
import { refIn } from '../../../protocol/selectors.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import { type Call, declarationOf } from '../../../protocol/tools/index.ts'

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
  const [plain, running, done] = declarationOf(call.tool).verbs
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
