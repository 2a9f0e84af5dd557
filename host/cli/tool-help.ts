import type { Arguments, ToolName } from '../../protocol/tools/index.ts'

// For people: `--help` and the SDK's types. Models get only the declarations' few words, since they pay for each.

type ArgumentName = { [Name in ToolName]: keyof Arguments<Name> }[ToolName]

const ARGUMENTS: Record<ArgumentName, string> = {
  action: 'what to do there',
  button: 'the mouse button',
  colorScheme: 'the scheme that the page is told to prefer',
  count: 'how many times',
  deltaX: 'pixels to the right; negative for left',
  deltaY: 'pixels down; negative for up',
  dialog: 'how to answer a dialog that the call meets (default: dismiss)',
  double: 'a double click',
  frameId: 'the document to search (default: the top one); a ref carries its own',
  fullPage: 'the whole page, not the viewport',
  height: "the viewport's height in CSS pixels",
  holdMs: 'milliseconds to hold the key down',
  key: 'one character, or a name such as Enter, Tab or ArrowDown',
  kind: 'only this kind of entry',
  limit: 'at most this many controls',
  match: 'what must be unchanged since the screenshot (default: viewport)',
  maxChars: 'at most this many characters (default: 20,000)',
  message: 'what the user should do',
  modifiers: 'keys held meanwhile',
  observe: 'a selector: return that element in place of the changes',
  offset: 'where to go on, as the last result said',
  path: 'an HTML or SVG file, from the project root',
  paths: 'files, from the project root',
  promptText: 'the answer to a prompt() that is accepted',
  query: 'only lines that contain this, in any letter case',
  saveAs: 'an image file to write, from the project root',
  selector: 'a ref (e12), a CSS selector, or text=Save',
  selectors: 'add a unique CSS selector to each control',
  state: 'whether to wait for it to come or to go (default: visible)',
  steps: 'a list of objects, each a tool and its arguments',
  tabId: "a tab's ID, from open or the list of tabs",
  text: 'the text to type',
  timeoutMs: 'milliseconds to wait (default: 10,000)',
  to: 'a selector for where to drop',
  token: 'from the latest screenshot of the viewport',
  toX: "where a drag ends, in the image's pixels",
  toY: "where a drag ends, in the image's pixels",
  url: 'an http or https address; example.com will do',
  value: 'the new value; an empty one clears the field',
  values: 'the options to choose, in a multiple choice',
  width: "the viewport's width in CSS pixels",
  x: "from the left, in the image's pixels",
  y: "from the top, in the image's pixels",
}

const REUSED_TAB = { tabId: 'navigate this tab in place of opening a new one' }
const FOCUSED = { selector: 'a ref (e12), a CSS selector, or text=Save (default: the focused element)' }
const PART = { selector: 'only this element: a ref (e12), a CSS selector, or text=Save' }

type Help<Name extends ToolName> = { example: string; own?: { [Key in keyof Arguments<Name>]?: string } }

const TOOLS: { [Name in ToolName]: Help<Name> } = {
  list_tabs: { example: '--json' },
  list_frames: { example: 't1abc' },
  open: { example: 'example.com', own: REUSED_TAB },
  open_file: { example: 'site/index.html', own: REUSED_TAB },
  open_server: { example: 'localhost:3000', own: { ...REUSED_TAB, url: 'a loopback address with its port' } },
  reload: { example: "t1abc --observe '#total'" },
  go: { example: 't1abc back', own: { to: "which way in the tab's history" } },
  close_tab: { example: 't1abc' },
  resize: { example: 't1abc --width 390 --height 844' },
  ask_user: { example: "t1abc 'Please sign in'" },
  inspect: { example: 't1abc --query invoice', own: PART },
  observe: { example: "t1abc '#total'" },
  read: { example: 't1abc --selector article', own: PART },
  wait_for: {
    example: "t1abc --text 'Order placed'",
    own: { text: 'a part of the visible text, in the same letter case', url: "a part of the tab's address" },
  },
  logs: { example: 't1abc --kind console', own: { limit: 'at most this many of the latest entries' } },
  screenshot: { example: 't1abc --save-as shots/home.png', own: PART },
  click: { example: "t1abc 'text=Add to basket' --observe '#total'" },
  hover: { example: 't1abc e12' },
  press_key: { example: 't1abc a --modifiers ctrl', own: FOCUSED },
  fill: { example: "t1abc e4 Ada --observe '#total'" },
  type: { example: "t1abc 'Hello there' --selector e4", own: FOCUSED },
  select: { example: 't1abc e7 France', own: { value: "the option's value or label" } },
  scroll: { example: 't1abc --delta-y -600' },
  drag: { example: "t1abc e5 --to '#done'" },
  upload: { example: 't1abc e9 photo.png notes.pdf' },
  point: { example: 't1abc s4f09a2 click --x 412 --y 230' },
  batch: {
    example: `t1abc '[{"tool":"fill","selector":"e4","value":"Ada"},{"tool":"click","selector":"e5"}]'`,
  },
}

export function argumentHelp(tool: ToolName, name: string): string {
  const meanings: Record<string, string | undefined> = { ...ARGUMENTS, ...TOOLS[tool].own }
  return meanings[name] ?? ''
}

/** What follows the subcommand's name in an example of its use. */
export function exampleArguments(tool: ToolName): string {
  return TOOLS[tool].example
}
