/** Text outside the fenced block. A plain string is no `Line`, so a page's words cannot get there by mistake. */
export type Line = { pieces: { text: string; isOwn: boolean }[] }

type Maybe<Value> = Value | false | undefined

/** How one field of a result reads as text. An empty object keeps the field out of the text. */
export type Rendering = {
  /** Short statements for the first line. */
  facts?: Maybe<Line>[]
  /** The statement that ends the first line. */
  conclusion?: Line
  /** A list after the first line, which replaces a bare "ok". */
  rows?: Line[]
  /** What was read from the page. All of it goes inside the fenced block. */
  content?: Maybe<string>[]
  /** The content is a document's, so the text names the tab, its title and its address. */
  showsDocument?: boolean
  /** Whole lines after the fenced block. */
  remarks?: Maybe<Line>[]
}

/** Declares that no page had a hand in this text, as with an ID or a word of an enum. */
export function own(text: string): Line {
  return { pieces: [{ text, isOwn: true }] }
}

/** A template of our own words. Each string put into it is taken for a page's and fenced, unless wrapped in `own`. */
export function line(words: TemplateStringsArray, ...values: (string | number | Line)[]): Line {
  const pieces = words.flatMap((text, index) => [...own(text).pieces, ...piecesOf(values[index])])
  return { pieces }
}

function piecesOf(value: string | number | Line | undefined): Line['pieces'] {
  if (value === undefined) return []
  return typeof value === 'object' ? value.pieces : [{ text: `${value}`, isOwn: typeof value === 'number' }]
}
