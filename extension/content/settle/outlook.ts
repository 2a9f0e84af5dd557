import { SilentTimers } from '../../../protocol/silent-timers.ts'
import type { Scope } from '../dom/scope.ts'
import { notify } from '../link/notify.ts'
import type { ProbeLink } from '../link/probe-link.ts'
import type { JobReport } from '../main-world/jobs.ts'
import type { Activity } from './activity.ts'
import { showsNotice, showsWork } from './signs.ts'
import { describeJob, type Evidence, verdictOn } from './verdict.ts'

/** The first of the jobs that are worth waiting for, and the last of those that are only worth naming. */
export type Prospect = { awaited?: string; pending?: string }

/** What a timer has done shows within this time, also if it takes a request. */
const EFFECT_MS = 500

function once(find: () => boolean): () => boolean {
  let found: boolean | undefined
  return () => {
    found ??= find()
    return found
  }
}

/** A stack trace is long, and has addresses that need not leave the page. */
function hashOf(site: string): number {
  return [...site].reduce((hash, character) => (Math.imul(hash, 31) + character.charCodeAt(0)) | 0, 0)
}

function dueAt({ setAt, delayMs = 0 }: JobReport): number {
  return setAt + delayMs
}

/** What the page has yet to do because of an action. */
export class Outlook {
  readonly #probe: ProbeLink
  readonly #activity: Activity
  readonly #silent: SilentTimers
  #listed = ''

  constructor(scope: Scope, probe: ProbeLink, activity: Activity, silentTimers: number[]) {
    this.#silent = new SilentTimers(silentTimers)
    this.#probe = probe
    this.#activity = activity
    probe.on('jobList', (lines) => {
      this.#listed = lines
    })
    probe.on('ran', (site) => {
      const ranAt = performance.now()
      setTimeout(() => scope.signal.aborted || this.#learn(hashOf(site), activity.changedAt < ranAt), EFFECT_MS)
    })
    probe.onElement('drawn', (canvas) => activity.onCanvasDrawn(canvas))
  }

  /** Of the jobs whose cause is no older than `since`. */
  prospect(since: number): Prospect {
    this.#listed = ''
    this.#probe.ask('jobs', `${since}`)
    if (!this.#listed) return {}
    const jobs: JobReport[] = JSON.parse(`[${this.#listed.trim().replaceAll('\n', ',')}]`)
    const evidence = this.#evidence(since)
    const prospect: Prospect = {}
    for (const job of jobs.sort((one, other) => dueAt(one) - dueAt(other))) {
      const verdict = verdictOn(job, evidence)
      if (verdict === 'wait') return { awaited: describeJob(job, evidence.now) }
      if (verdict === 'pending') prospect.pending = describeJob(job, evidence.now)
    }
    return prospect
  }

  #evidence(since: number): Evidence {
    const { reaction } = this.#activity
    return {
      now: performance.now(),
      since,
      isLoad: !reaction,
      hasAnswered: reaction?.hasAnswered ?? false,
      rewrittenAt: reaction?.rewrittenAt ?? 0,
      restyledAt: reaction?.restyledAt ?? 0,
      showsWork: once(() => showsWork(reaction?.changed)),
      showsNotice: once(() => reaction !== undefined && showsNotice(reaction.changed)),
      isIdle: (site) => this.#silent.has(hashOf(site)),
    }
  }

  #learn(site: number, wasSilent: boolean): void {
    if (this.#silent.has(site) === wasSilent) return
    this.#silent.learn(site, wasSilent)
    notify({ kind: 'timerRan', site, wasSilent })
  }
}
