import type { Arguments, ToolName } from '../../../protocol/tools/index.ts'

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

/** Where an argument means something else in one tool. */
const IN_TOOL: { [Name in ToolName]?: { [Key in keyof Arguments<Name>]?: string } } = {
  open: REUSED_TAB,
  open_file: REUSED_TAB,
  open_server: { ...REUSED_TAB, url: 'a loopback address with its port' },
  go: { to: "which way in the tab's history" },
  inspect: PART,
  read: PART,
  wait_for: { text: 'a part of the visible text, in the same letter case', url: "a part of the tab's address" },
  logs: { limit: 'at most this many of the latest entries' },
  screenshot: PART,
  press_key: FOCUSED,
  type: FOCUSED,
  select: { value: "the option's value or label" },
}

export function argumentHelp(tool: ToolName, name: string): string {
  const meanings: Record<string, string | undefined> = { ...ARGUMENTS, ...IN_TOOL[tool] }
  return meanings[name] ?? ''
}
