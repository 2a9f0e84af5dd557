import { placeOf } from '../../protocol/flows/pattern.ts'
import { refIn } from '../../protocol/selectors.ts'
import type { PlacedLocator } from '../../protocol/trace.ts'
import type { FileTarget } from './format.ts'
import { inputsIn, isTelling, WILDCARD } from './template.ts'
import { hasAge, isTimeOnly, type Wording, wordsIn } from './wording.ts'

type Cell = NonNullable<PlacedLocator['cells']>[number]

const RECORD_ID = /^(#\d+|\D{0,4}\d{3,}|[A-Z]+-\d+)$/
const UNSTABLE_CSS = /:(nth|first|last)-|[.#][\w-]*(\d[a-z]|[a-z_-]\d{2}|css-|sc-|jsx-|__\w{5})|^\s*text\s*=/i
const MOST_CELLS = 4

/** A CSS selector that goes by no position, ref or generated name. */
export function isLastingCss(selector: unknown): selector is string {
  return typeof selector === 'string' && !refIn(selector) && !UNSTABLE_CSS.test(selector)
}

/** The cells that say which record a row is. `entered` is what the flow has typed so far. */
function keyCells(
  { cells = [], name, text = name, sharedWords, section }: PlacedLocator,
  wording: Wording,
  entered: string[],
): Cell[] {
  // A row's number, like its age, is not the record's.
  const timeless = cells.filter((cell) => !isTimeOnly(cell.text) || wording.hasInput(cell.text, true))
  // A part of a form goes by its title, and not by what has been typed into it.
  const isTitled = timeless.some((cell) => cell.isOwn && cell.text === section && !entered.includes(cell.text))
  const lasting = timeless.filter((cell) => !isTitled || !entered.includes(cell.text))
  const own = lasting.filter((cell) => cell.isOwn && (/\p{L}/u.test(cell.text) || RECORD_ID.test(cell.text)))
  const picked = lasting.filter((cell) => wording.hasInput(cell.text, cell.isOwn && !entered.includes(cell.text)))
  const distinct = picked.filter((cell) => cell.isOwn)
  if (distinct.length > 0) return distinct.slice(0, 2)
  // Other rows have this input too, as when it is what the list was filtered by.
  if (picked.length > 0) return [...picked.slice(0, 2), ...own.slice(0, 1)]
  if (wording.hasInput(text) || cells.every((cell) => cell.text === text)) return []
  const made = own.find((cell) => entered.includes(cell.text))
  const worded = own.filter((cell) => !RECORD_ID.test(cell.text))
  const [key = own[0]] = [made, own.find((cell) => text.includes(cell.text)), ...worded].filter(Boolean)
  const when = cells.find((cell) => cell.isOwn && isTimeOnly(cell.text) && !hasAge(cell.text))
  if (!key && when) return [when]
  if (!key) return lasting.filter((cell) => !/^\d{1,2}\.?$/.test(cell.text) && cell.text !== text).slice(0, MOST_CELLS)
  // With no neighbours to compare it with, a row's first text may be one that every row has.
  const second =
    made || text.includes(key.text)
      ? undefined
      : (own.find((cell) => RECORD_ID.test(cell.text)) ?? (sharedWords ? undefined : worded[1]))
  return [...new Set([key, second ?? key])]
}

function dependsOnInput(...templates: (string | undefined)[]): boolean {
  return templates.some((template) => template !== undefined && inputsIn(template).length > 0)
}

/** The words that belong to the record which an input picked. Another run will have others in their place. */
export function recordWords(locator: PlacedLocator | undefined, wording: Wording): string[] {
  const texts = [...(locator?.cells ?? []).map(({ text }) => text), locator?.text ?? locator?.name ?? '']
  const isPicked = texts.some((text) => wording.hasInput(text, true))
  const own = locator?.cells ? texts.slice(0, -1) : texts
  return isPicked ? wordsIn(own.join(' ')) : []
}

/** `isContainer`: it is meant as a box, whatever it says. Undefined if nothing lasting tells the element from others. */
export function targetOf(
  locator: PlacedLocator,
  wording: Wording,
  entered: string[],
  isContainer: boolean = false,
): FileTarget | undefined {
  const {
    role,
    name,
    isGuessed,
    text,
    sharedWords,
    section,
    inDialog,
    testId,
    hints = {},
    hasLookAlikes,
    documents,
  } = locator
  const cells = isContainer ? [] : keyCells(locator, wording, entered)
  const row = [...new Set(cells.map((cell) => wording.cell(cell.text, sharedWords)))]
  const isShort = (words: string): boolean => !entered.includes(words)
  const said = text !== undefined && !isContainer ? wording.label(text, sharedWords, isShort(text)) : undefined
  const called = text === undefined && name ? wording.label(name, sharedWords, isShort(name)) : undefined
  const isOfRecord = dependsOnInput(said, called, ...row)
  const mark = testId && wording.label(testId)
  const [top = '', ...frames] = documents
  const { id, field, heading, holds, href } = said && !hasLookAlikes ? {} : hints
  const target: FileTarget = {
    role: said ? undefined : role,
    name: called ?? (text === undefined && !isContainer ? '' : undefined),
    guessed: (!said && (isGuessed || !called) && Boolean(called || id || field || mark)) || undefined,
    text: said,
    row: row.length > 0 ? row : undefined,
    rowRole: row.length > 0 ? locator.rowRole : undefined,
    column: cells[0]?.column,
    section:
      section && !(isOfRecord && locator.cells?.some((cell) => cell.text === section))
        ? wording.label(section, undefined, false)
        : undefined,
    inDialog,
    frame: frames.length > 0 ? wording.path(placeOf(frames.at(-1) ?? '', top)) : undefined,
    // One that has the record's number or name in it is of no help with another record.
    testId:
      mark &&
      (!(isOfRecord || row.length > 0) || !/\d/.test(mark)) &&
      !(
        isOfRecord &&
        locator.cells?.some((cell) =>
          wordsIn(cell.text.toLowerCase()).some(
            (word) =>
              word.length > 2 && !sharedWords?.includes(word) && cell.isOwn && mark.toLowerCase().includes(word),
          ),
        )
      )
        ? mark
        : undefined,
    id,
    field,
    heading: heading && wording.label(heading, undefined, false),
    holds: holds && wording.label(holds, []),
    href: href && wording.path(href, isOfRecord ? wordsIn(name) : []),
  }
  // A mask may have left nothing but wildcards, which any record would fit.
  if ([...row, said, called].some((words) => words?.includes(WILDCARD) && !isTelling(words))) return undefined
  const isControl = text === undefined && !/^(div|span|section|p|li|td|svg|g|rect|path|img)$/.test(role)
  return isControl || said || id || target.testId || (isContainer && !/^(div|span)$/.test(role)) ? target : undefined
}
