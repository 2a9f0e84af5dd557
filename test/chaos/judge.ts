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

function judgeNumber(call: Call, sightings) {
  const late = Math.max(...sightings.map(({ at }) => at - call.answeredAt))
  return [
    sightings.length > 1 && 'twice',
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
