import { z } from 'zod'
import { messageOf } from '../../../protocol/errors.ts'
import type { Home } from '../../shared/home.ts'
import { type HostLogEntry, LINK_CLOSED, lastHostEvent } from '../../shared/log.ts'
import { readSetupRecord } from '../../shared/setup-record.ts'
import { systemCode } from '../../shared/system-error.ts'
import { type Machine, thisMachine } from '../install/browsers.ts'
import { IN_WSL, isWsl } from '../install/surroundings.ts'
import type { Fault } from './finding.ts'
import { asFault, checkLauncher, missingFile } from './installed-parts.ts'
import { type Surveyed, surveyBrowsers } from './survey.ts'

/** The extension tries again every few seconds, and an alarm wakes its stopped worker twice a minute. */
const RECENT_MS = 45_000

const goneSchema = z.object({ code: z.enum(['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE']) })

/** Why a host that says it runs took no connection. One that has gone, or is just going, is no such fault. */
export function socketFault(home: Home, failures: unknown[]): Fault | undefined {
  const failure = failures.find((error) => !goneSchema.safeParse(error).success)
  if (failure === undefined) return undefined
  const code = systemCode(failure)
  if (code === 'EPERM' || code === 'EACCES') {
    return {
      cause: `This process may not connect to the host's socket (${code}).`,
      fix: `Allow it ${home.run}, or run it outside its sandbox.`,
    }
  }
  return {
    cause: `The host does not take connections (${messageOf(failure)}).`,
    fix: 'Turn the extension off and on at chrome://extensions, which starts a new host.',
  }
}

/** Why the likeliest browser cannot find this home's launcher. */
export async function manifestFault(
  home: Home,
  browsers: Surveyed[],
  machine: Machine = thisMachine(),
): Promise<Fault | undefined> {
  const [likeliest] = browsers
  const isInUse = likeliest?.extension === 'on' || likeliest?.extension === 'off'
  if (!isInUse && !likeliest?.isRunning && isWsl(machine)) return IN_WSL
  if (likeliest?.fault && isInUse && likeliest.origin === 'found') return likeliest.fault
  if (!(await readSetupRecord(home)).browsers && !browsers.some(({ origin }) => origin === 'launch')) {
    return {
      cause: `Setup has not been run for ${home.root}.`,
      fix: 'Run `tabreins setup` and load the extension as it says.',
    }
  }
  if (likeliest) return likeliest.fault
  return {
    cause: 'Setup found no browser to register with.',
    fix: 'Start your browser once and run `tabreins setup` again, or give it --user-data-dir.',
  }
}

/** What a browser's own files give as the reason why no host serves it. */
export function browserFault(home: Home, { name, origin, isRunning, extension }: Surveyed): Fault | undefined {
  const load = `At chrome://extensions turn on Developer mode, choose "Load unpacked" and pick ${home.extension}.`
  if (origin === 'launch') {
    return isRunning
      ? undefined
      : { cause: `Nothing runs on the profile of \`tabreins launch\`.`, fix: 'Run that command.' }
  }
  if (extension === 'hidden') {
    const cause = `The system does not let this program look into the folder of ${name}, so the cause is not known.`
    return { cause, fix: `Check that the browser runs, and that the extension is there and on. ${load}` }
  }
  if (extension === 'off') {
    return {
      cause: `The extension is turned off in ${name}.`,
      fix: 'Turn it and Developer mode on at chrome://extensions.',
    }
  }
  if (extension === 'absent') return { cause: `The extension is not loaded in ${name}.`, fix: load }
  if (isRunning) return undefined
  const cause = `${name.replace(/^the/, 'The')} is not running.`
  return { cause, fix: extension === 'on' ? 'Start it.' : `Start it. ${load}` }
}

function recentEvent(home: Home): HostLogEntry | undefined {
  const entry = lastHostEvent(home.log)
  return entry && Math.abs(Date.now() - Date.parse(entry.time)) < RECENT_MS ? entry : undefined
}

/** Why no host runs, when the browser can find the launcher. */
export function extensionFault(home: Home, [likeliest]: Surveyed[]): Fault & { mayPass?: true } {
  const event = recentEvent(home)
  // A host that ran a moment ago shows that the extension is there, whatever the browser has saved so far.
  const hasJustRun = event !== undefined && likeliest?.isRunning && likeliest.extension !== 'off'
  const fault = likeliest && !hasJustRun ? browserFault(home, likeliest) : undefined
  if (fault) return likeliest?.isRunning ? { ...fault, mayPass: true } : fault
  if (event?.event === 'refused') return asFault(event.reason)
  const check = 'check at chrome://extensions that the extension is loaded and on, and reload it'
  if (event) {
    const how = event.event === 'crashed' ? `crashed (${event.error}; see ${home.log})` : 'stopped'
    return {
      cause: `The host ${how} a moment ago${event.event === 'stopped' ? `: ${event.why}` : ''}.`,
      fix: `It comes back by itself within 30 seconds: try again. If it does not, ${check}.`,
      mayPass: true,
    }
  }
  return {
    cause: `The extension in ${likeliest?.name} has not started the host.`,
    fix: `It tries every few seconds. If this lasts, open the profile that has it, ${check}. Its side panel shows the browser's own reason. On a managed browser, look at chrome://policy for NativeMessagingUserLevelHosts.`,
    mayPass: true,
  }
}

async function launcherFault(home: Home, [likeliest]: Surveyed[]): Promise<Fault | undefined> {
  const event = recentEvent(home)
  const hasJustWorked = event?.event === 'refused' || (event?.event === 'stopped' && event.why === LINK_CLOSED)
  // Starting a host takes a while, and says nothing new of a browser that is closed or a host that has just run.
  if (!likeliest?.isRunning || hasJustWorked) return missingFile(home)
  const { detail, fix } = await checkLauncher(home)
  return fix ? { cause: detail, fix } : undefined
}

/** The first broken link between a client and the browser, when no host could be reached. */
export async function explainAbsence(
  home: Home,
  failures: unknown[],
  machine: Machine = thisMachine(),
): Promise<Fault> {
  const refused = socketFault(home, failures)
  if (refused) return refused
  const browsers = await surveyBrowsers(home, machine)
  return (
    (await manifestFault(home, browsers, machine)) ??
    (await launcherFault(home, browsers)) ??
    extensionFault(home, browsers)
  )
}
