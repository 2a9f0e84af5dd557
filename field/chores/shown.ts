/** A control as a result's text shows it. */
export type Shown = { ref: string; role: string; label: string; details: string; line: string }

/** A string is the whole label. `row` is a part of the control's line. */
export type Wanted = { role?: string; label?: string | RegExp; row?: string }

const CONTROL = /\[(e\d+) ([\w-]+)((?:"(?:[^"\\]|\\.)*"|[^\]"])*)\]([^[|]*)/g
const NAME = /^[^"=]*"((?:[^"\\]|\\.)*)"/

/** A control with no name of its own goes by the text that follows it. */
export function controlsIn(line: string): Shown[] {
  return [...line.matchAll(CONTROL)].map(([, ref = '', role = '', details = '', following = '']) => {
    const label = NAME.exec(details)?.[1]?.replace(/\\(.)/g, '$1') ?? following.trim()
    return { ref, role, label, details, line }
  })
}

export function fits({ role, label, line }: Shown, wanted: Wanted): boolean {
  const hasLabel = wanted.label instanceof RegExp ? wanted.label.test(label) : label === (wanted.label ?? label)
  return hasLabel && role === (wanted.role ?? role) && line.includes(wanted.row ?? '')
}
