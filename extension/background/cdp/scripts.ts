import type { DebuggerSession, EventParams } from './session.ts'

export type Script = EventParams<'Debugger.scriptParsed'>

/**
 * The scripts that a session's pages have now, each with the address of its source map. The Debugger domain slows a
 * page and stops it at `debugger`, so it is off again with the very next command.
 */
export async function listScripts(session: DebuggerSession, child: string | undefined): Promise<Script[]> {
  const scripts: Script[] = []
  const stopListening = session.on('Debugger.scriptParsed', (script, from) => from === child && scripts.push(script))
  await Promise.allSettled([
    session.send('Debugger.enable', {}, child),
    session.send('Debugger.disable', undefined, child),
  ])
  stopListening()
  return scripts
}
