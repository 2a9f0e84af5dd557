import type { JournalRecord } from '../../protocol/journal.ts'
import type { Result } from '../../protocol/result.ts'
import type { Sighting } from './page.ts'
import type { Action } from './plan.ts'

export type Call = Action & {
  /** The agent's own tab at the time, as its page names it. */
  tab: string
  /** Absent if the call was cancelled or its client killed. Then the conversation's next result is its answer. */
  result?: Result
  answeredAt: number
  /** The error codes that the faults so far account for. */
  excuses: string[]
}

/** How a call must fail that comes after each press. */
export const REFUSALS = { stop: 'CANCELLED', pause: 'PAUSED', end: 'ENDED' }
/** With these, the call may never have reached a host, or the host's answer never the agent. */
export const LINK_CODES = ['CONNECTION_LOST', 'NOT_CONNECTED']

/** What a call observes. The second selector matches nothing, and tells the call's record from the others. */
export function tagOf({ numbers }: Pick<Action, 'numbers'>) {
  return `#roll, #call-${numbers[0]}`
}

function judgeNumber(call: Call, sightings) {
  const late = Math.max(...sightings.map(({ at }) => at - call.answeredAt))
  return [
    sightings.length > 1 && 'twice',
    sightings.length > 0 && call.press && `after ${call.press}`,
    late > 0 && `${late} ms after its answer`,
    sightings.some(({ tab }) => tab !== call.tab) && 'in another tab',
    sightings.length === 0 && call.result?.ok && 'never, though it was ok',
    sightings.length > 0 && call.result?.dispatched === false && 'though it was not dispatched',
  ].filter(Boolean)
}

/** Only a page that lived until the roll call can be blamed: a crashed or closed one hears no release. */
function leftDown(sightings: Sighting[]) {
  return sightings
    .filter(({ what }) => what === 'roll call')
    .flatMap(({ load }) =>
      ['key', 'button'].flatMap((device) => {
        const own = sightings.filter((one) => one.load === load && one.what.startsWith(device))
        return own.filter(({ what }, index) => what === device && own[index + 1]?.what !== `${device} up`)
      }),
    )
}

/** Each way in which the journal disagrees with the pages or with a result, one a line. */
export function judgeJournal(calls: Call[], sightings: Sighting[], journal: JournalRecord[]): string[] {
  const seen = new Set(sightings.flatMap((sighting) => ('number' in sighting ? sighting.number : [])))
  const byTag = new Map()
  for (const record of journal) byTag.set(record.args?.observe, [...(byTag.get(record.args?.observe) ?? []), record])
  return calls.flatMap(({ numbers, result, tool }) => {
    const [record, another] = byTag.get(tagOf({ numbers })) ?? []
    const arrived = numbers.filter((number) => seen.has(number)).length
    const isAnswered = result && !LINK_CODES.includes(result.error?.code)
    const faults = [
      another && 'is on record twice',
      !record && (isAnswered || arrived > 0) && 'is not on record',
      record && arrived > 0 && !record.dispatched && 'arrived, and is on record as not sent',
      record?.text?.match(/^Clicked [^(]*stopped$/) && arrived === 0 && 'is on record as clicked, and did not arrive',
      record?.ok && arrived < numbers.length && 'is on record as done, and did not arrive',
      record && isAnswered && record.code !== result.error?.code && `is on record as ${record.code ?? 'ok'}`,
    ]
    return faults.filter(Boolean).map((fault) => `${numbers[0]} (${tool}, ${result?.error?.code}) ${fault}`)
  })
}

/** Every broken promise, one a line. */
export function judge(calls: Call[], sightings: Sighting[]): string[] {
  const describe = (number) => {
    const { tool, fault, result } = calls.find(({ numbers }) => numbers.includes(number))
    return `${number} (${[tool, fault, result?.error?.code].filter(Boolean).join(', ')})`
  }
  const presses = sightings.filter(({ what }) => ['key', 'button', 'value'].includes(what))
  const asked = new Set(calls.flatMap(({ numbers }) => numbers))
  return [
    ...calls.flatMap((call) =>
      call.numbers.flatMap((number) =>
        judgeNumber(
          call,
          presses.filter((press) => press.number === number),
        ).map((how) => `${describe(number)} arrived ${how}`),
      ),
    ),
    ...calls
      .filter(({ result, excuses }) => result?.error && !excuses.includes(result.error.code))
      .map(
        ({ numbers, result, excuses }) =>
          `${describe(numbers[0])} failed with none of [${excuses}]: ${result.error.message}`,
      ),
    ...presses.filter(({ number }) => !asked.has(number)).map(({ what, tab }) => `${tab} saw a ${what} of no call`),
    ...leftDown(sightings)
      .filter(({ number }) => asked.has(number))
      .map(({ number, what }) => `${describe(number)} left its ${what} down`),
  ]
}
