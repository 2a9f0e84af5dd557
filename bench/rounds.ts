import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { messageOf } from '../protocol/errors.ts'
import type { Contender, Session } from './contender.ts'
import { RAW_CDP } from './contenders/raw-cdp.ts'
import { type Sample, sample } from './samples.ts'
import type { Site } from './site.ts'
import type { Stage } from './stage.ts'
import type { Task } from './tasks.ts'

export const START: string = 'start'

export type Entrant = { contender: Contender; stage: Stage; samples: Map<string, Sample[]>; toolListTokens?: number }
export type Plan = { tasks: Task[]; rounds: number; site: Site; isShowing: boolean }

function keep({ samples }: Entrant, id: string, taken: Sample): void {
  samples.set(id, [...(samples.get(id) ?? []), taken])
}

function printer(plan: Plan, { contender }: Entrant, id: string): ((text: string) => void) | undefined {
  return plan.isShowing ? (text): void => console.log(`--- ${contender.name}: ${id}\n${text.slice(0, 900)}`) : undefined
}

/** Starts the contender's server, with the browser running, and times the way to its first view of a page. */
async function start(plan: Plan, entrant: Entrant): Promise<Session> {
  let session: Session | undefined
  async function run(): Promise<string[]> {
    session = await entrant.contender.start(entrant.stage)
    return session.first(plan.site.urlOf('form'))
  }
  keep(entrant, START, await sample({ run, outcome: 'Postcode' }, printer(plan, entrant, START)))
  if (!session) throw new Error('The session did not start.')
  const toolList = await session.toolList?.()
  entrant.toolListTokens = toolList ? countTokens(toolList) : undefined
  return session
}

async function runTask(plan: Plan, entrant: Entrant, session: Session, task: Task): Promise<void> {
  if (task.tenTimes && entrant.contender.kind !== 'ours' && entrant.contender !== RAW_CDP) return
  for (let number = 1; number <= task.samples; number++) {
    if (number === 1 || task.isFresh) await session.open(plan.site.urlOf(task.page))
    const attempt = await task.prepare(session, number)
    if (!attempt) break
    keep(entrant, task.id, await sample(attempt, number === 1 ? printer(plan, entrant, task.id) : undefined))
  }
  // Whatever a large page still has to do must not fall into the next contender's time.
  await session.open(plan.site.urlOf('counter'))
}

/** Each round starts every server anew, and runs each task on one contender after another, in a rotating order. */
export async function runRounds(plan: Plan, entrants: Entrant[]): Promise<void> {
  for (let round = 0; round < plan.rounds; round++) {
    console.error(`Round ${round + 1} of ${plan.rounds}`)
    const turn = round % entrants.length
    const sessions = new Map<Entrant, Session>()
    try {
      for (const entrant of [...entrants.slice(turn), ...entrants.slice(0, turn)])
        sessions.set(entrant, await start(plan, entrant))
      for (const task of plan.tasks) {
        for (const [entrant, session] of sessions) {
          await runTask(plan, entrant, session, task).catch((error: unknown) => {
            throw new Error(`${entrant.contender.name}, ${task.id}: ${messageOf(error)}`)
          })
        }
      }
    } finally {
      for (const session of sessions.values()) await session.close()
    }
  }
}
