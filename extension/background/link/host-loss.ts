import type { Connection } from '../../../protocol/panel-link.ts'

const SETUP = 'tabreins setup'
const DOCTOR = 'tabreins doctor'

const CONFINED = ' A browser that is a Snap or a Flatpak cannot start it.'

/** The cause and the fix behind the few sentences with which Chrome closes a native port. */
export function explainLoss(detail: string | undefined, wasConnected: boolean): Connection {
  if (/not found/i.test(detail ?? '')) {
    const advice =
      'Agents reach this browser through a small program on your computer. Install it from a terminal, with `--user-data-dir` if you start the browser with that.'
    return {
      state: 'missing',
      detail: advice + (navigator.userAgent.includes('Linux') ? CONFINED : ''),
      command: SETUP,
    }
  }
  if (/forbidden/i.test(detail ?? '')) {
    const advice =
      "The host's manifest does not allow this extension. Write it again from a terminal. If that does not help, a policy at `chrome://policy` blocks native messaging."
    return { state: 'lost', detail: advice, command: SETUP }
  }
  const advice = wasConnected
    ? 'The host stopped, and is being started again. If it does not come back, find out why from a terminal.'
    : 'The host ends as soon as the browser starts it. See its error and the fix in a terminal.'
  return { state: 'lost', detail: advice, command: DOCTOR }
}

/** The host, or its launcher, has said itself what is wrong and what to do. */
export function explainRefusal(message: string): Connection {
  return { state: 'lost', detail: message, command: message.includes(SETUP) ? SETUP : DOCTOR }
}
