import type { Stage } from './stage.ts'

/** Each route gives the text of every result that a model would read on the way. */
export type Session = {
  /** Loads a page, showing as little of it as the tool allows. */
  open(url: string): Promise<void>
  /** Opens the first page of a new session, and shows it. */
  first(url: string): Promise<string[]>
  /** Untimed: gives whatever the tool needs in order to click the element with this ID and name. */
  target?(id: string, name: string): Promise<string>
  /** Clicks and reads `#out`. With `awaited`, that text comes after a request. */
  click(target: string, awaited?: string): Promise<string[]>
  /** Looks at the form, fills and sends it, and reads `#out`. */
  form?(): Promise<string[]>
  /** The same with selectors known, in one script or batch. */
  knownForm(): Promise<string[]>
  look?(): Promise<string[]>
  find?(text: string): Promise<string[]>
  /** Writes every row of the page's table to `file`, past the model. */
  extract?: { file: string; run(): Promise<string[]> }
  screenshot(): Promise<string[]>
  toolList?(): Promise<string>
  close(): Promise<void>
}

export type Contender = {
  name: string
  /** Targets are set against the `mcp` peers. */
  kind: 'ours' | 'mcp' | 'other'
  start(stage: Stage): Promise<Session>
}

/** The first group of `pattern` in a result. */
export function pick(text: string, pattern: RegExp): string {
  const found = pattern.exec(text)?.[1]
  if (found === undefined) throw new Error(`No ${pattern} in: ${text.slice(0, 500)}`)
  return found
}
