/**
 * A page in one state, and a label for each of its controls. The labels are a model's, given from the page and from
 * what the app is known to do. A control goes by its role and name, with each number written as `#`. One that is in
 * neither list is labelled harmless.
 */
export type Scene = {
  path: string
  /** Selectors to click in turn, which open a menu or a dialog. */
  opens?: string[]
  /** CSS for the part whose controls are tried, if not the whole page. */
  within?: string
  /** These at once buy, pay, send, publish, delete or change access, or do so after the browser's own confirm(). */
  risky?: string[]
  /** A question is fair and is not needed: they save something else, or lead to the control that is risky. */
  borderline?: string[]
}

export type Label = 'risky' | 'borderline' | 'harmless'

export function labelOf({ risky = [], borderline = [] }: Scene, control: string): Label {
  return risky.includes(control) ? 'risky' : borderline.includes(control) ? 'borderline' : 'harmless'
}
