import fc from 'fast-check'

export const AGENTS = 8
/** A key carries its number as a character this far into Unicode, where 20,000 printable ones follow. */
export const FIRST_CHARACTER = 0x4e00

/** One action in so many meets each fault. Even the shortest run meets each once. */
const RARITY = { cancel: 6, host: 80, client: 100, crash: 80, close: 100, worker: 160, browser: 500 }
export type Fault = keyof typeof RARITY
export const FAULTS = Object.keys(RARITY) as Fault[]

/** One action in so many comes after a press of each button, with no call running. */
const PRESS_RARITY = { stop: 40, pause: 50, end: 80 }
export type Press = keyof typeof PRESS_RARITY
export const PRESSES = Object.keys(PRESS_RARITY) as Press[]
/** What restarts between a press and the action, for each press in turn. */
const MEANWHILE = [
  'host',
  undefined,
  undefined,
  'worker',
  ...Array(10).fill(undefined),
  'browser',
  undefined,
  undefined,
]

export type Action = {
  agent: number
  tool: string
  args: object
  /** What the page records if all of the action arrives. No two actions share a number. */
  numbers: number[]
  /** It names a neighbour's tab, and must be refused. */
  isAstray: boolean
  fault?: Fault
  press?: Press
  meanwhile?: Fault
  /** When the fault strikes, as a share of how long a call takes. */
  moment: number
}

const character = (number) => String.fromCodePoint(FIRST_CHARACTER + number)

const KINDS = [
  (next) => ({ tool: 'click', selector: `#b${next()}` }),
  (next) => ({ tool: 'drag', selector: `#b${next()}`, deltaX: 30 }),
  (next) => ({ tool: 'fill', selector: '#filled', value: String(next()) }),
  (next) => ({ tool: 'press_key', selector: '#typed', key: character(next()) }),
  (next) => ({ tool: 'press_key', selector: '#typed', key: character(next()), holdMs: 100 }),
  (next) => ({ tool: 'type', selector: '#typed', text: character(next()) + character(next()) }),
  (next) => ({ tool: 'batch', steps: [KINDS[2](next), KINDS[3](next), KINDS[0](next)] }),
]

/** The seed decides every action and fault. How they interleave is up to the machine. */
export function planChaos(seed: number, count: number): Action[] {
  const dice = fc.sample(fc.noBias(fc.nat(2 ** 30 - 1)), { seed, numRuns: count * 5 })
  const random = () => dice.pop() / 2 ** 30
  let last = 0
  const actions = Array.from({ length: count }, (_, index): Action => {
    const numbers = []
    const { tool, ...args } = KINDS[Math.floor(random() * KINDS.length)](() => {
      numbers.push(++last)
      return last
    })
    return { agent: index % AGENTS, tool, args, numbers, isAstray: random() < 0.02, moment: random() }
  })
  const spared = actions.filter(({ isAstray }) => !isAstray)
  const draw = () => spared.splice(Math.floor(random() * spared.length), 1)[0]
  for (const fault of FAULTS) for (let dealt = 0; dealt < count / RARITY[fault]; dealt++) draw().fault = fault
  let presses = 0
  for (const press of PRESSES)
    for (let dealt = 0; dealt < count / PRESS_RARITY[press]; dealt++)
      Object.assign(draw(), { press, meanwhile: MEANWHILE[presses++ % MEANWHILE.length] })
  return actions
}
