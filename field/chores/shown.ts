/** A control as a result's text shows it. */
export type Shown = { ref: string; role: string; label: string; details: string; line: string }

/** A string is the whole label. `row` is a part of the control's line, and `holds` is the start of its value. */
export type Wanted = { role?: string; label?: string | RegExp; row?: string; holds?: string }

const CONTROL = /\[(e\d+) ([\w-]+)((?:"(?:[^"\\]|\\.)*"|[^\]"])*)\]([^[|]*)/g
const NAME = /^[^"=]*"((?:[^"\\]|\\.)*)"/

/** A control with no name of its own goes by the text that follows it. */
export function controlsIn(line: string): Shown[] {
  return [...line.matchAll(CONTROL)].map(([, ref = '', role = '', details = '', following = '']) => {
    const label = NAME.exec(details)?.[1]?.replace(/\\(.)/g, '$1') ?? following.trim()
    return { ref, role, label, details, line }
  })
}

/** What a model would search for: the row, or the plain words with which the label begins. */
export function wordsOf({ row, label }: Wanted): string | undefined {
  return row ?? (label instanceof RegExp ? /[\w -]+/.exec(label.source)?.[0] : label)
}

export function fits({ role, label, details, line }: Shown, wanted: Wanted): boolean {
  const hasLabel = wanted.label instanceof RegExp ? wanted.label.test(label) : label === (wanted.label ?? label)
  const hasValue = wanted.holds === undefined || details.includes(`= "${wanted.holds}`)
  return hasLabel && hasValue && role === (wanted.role ?? role) && line.includes(wanted.row ?? '')
}
