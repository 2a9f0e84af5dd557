import { join } from 'node:path'
import type { Message } from '../../../protocol/rpc.ts'
import { encodeMessage } from '../../native-bridge.ts'
import type { Home } from '../../shared/home.ts'
import { quoteForShell } from '../../shared/shell.ts'
import { OLDEST_NODE } from '../../shared/version.ts'
import type { NodePlace } from './node-places.ts'

export type ScriptParts = { node: string; home: string; places: NodePlace[] }

const NAMES = {
  unix: { launcher: 'launcher.sh', command: 'tabreins' },
  windows: { launcher: 'launcher.cmd', command: 'tabreins.cmd' },
}
const OWN_NAMES = process.platform === 'win32' ? NAMES.windows : NAMES.unix
export const SCRIPT_NAMES: string[] = Object.values(OWN_NAMES)

/** The host makes only short-lived garbage, for which V8 would otherwise take some 40 MB more. */
const HOST_FLAGS = '--optimize-for-size'
/** Exits with 0 in a Node that is new enough. It has no character that a shell reads inside double quotes. */
const NODE_TEST = `process.exit(+(process.versions.node.localeCompare('${OLDEST_NODE}','en',{numeric:true})<0))`
const NO_NODE = `Found no Node ${OLDEST_NODE} or later. Install one, and run tabreins setup with it.`

/** What the browser runs. */
export function launcherPath(home: Home): string {
  return join(home.host, OWN_NAMES.launcher)
}

/** The `tabreins` command that lasts, whatever becomes of the package and the Node that installed it. */
export function commandPath(home: Home): string {
  return join(home.host, OWN_NAMES.command)
}

/** Inside double quotes in a batch file only % is special, and a Windows path cannot hold a double quote. */
function forBatch(text: string): string {
  return text.replaceAll('"', '').replaceAll('%', '%%')
}

/** A browser shows nothing of a host's error output, so the launcher answers its first message in the host's place. */
function refusalInShell(): string {
  const refusal: Message = { type: 'refusal', id: 1, error: { code: 'NOT_CONNECTED', message: NO_NODE } }
  const frame = Buffer.concat(encodeMessage(refusal))
  const header = [...frame.subarray(0, 4)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')
  return `command -p dd bs=4096 count=1 >/dev/null 2>&1; printf '${header}%s' '${frame.subarray(4)}'`
}

function shellScript({ node, home, places }: ScriptParts, start: string, refuse: string): string {
  const candidates = places.map(({ folder, versions }) =>
    versions === undefined ? quoteForShell(`${folder}/node`) : `${quoteForShell(folder)}/*${versions}/node`,
  )
  return `#!/bin/sh
export TABREINS_HOME=${quoteForShell(home)}
another_node() {
  for node in "$(command -v node)" ${candidates.join(' \\\n    ')}; do
    [ -x "$node" ] && "$node" -e "${NODE_TEST}" </dev/null >/dev/null 2>&1 && return
  done
  ${refuse}
  exit 127
}
node=${quoteForShell(node)}
[ -x "$node" ] || another_node
exec "$node" ${start}
`
}

function batchScript({ node, home, places }: ScriptParts, start: string): string {
  const tryNode = (file: string): string =>
    `if exist "${file}" "${file}" -e "${NODE_TEST}" <nul >nul 2>&1 && (set "TABREINS_NODE=${file}" & goto run)`
  const lines = [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    // The rest of this file is UTF-8. Without its own input, chcp would swallow the browser's first message.
    '"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul',
    `set "TABREINS_HOME=${forBatch(home)}"`,
    // Where chcp has no console to act on, letters beyond ASCII are misread.
    'if not exist "%TABREINS_HOME%\\host" for %%H in ("%~dp0..") do set "TABREINS_HOME=%%~fH"',
    `set "TABREINS_NODE=${forBatch(node)}"`,
    'if exist "%TABREINS_NODE%" goto run',
    `for %%N in (node.exe) do ${tryNode('%%~$PATH:N')}`,
    ...places.map(({ folder, versions }) =>
      versions === undefined
        ? tryNode(`${forBatch(folder)}\\node.exe`)
        : `for /d %%D in ("${forBatch(folder)}\\*") do ${tryNode(`%%~D${versions}\\node.exe`)}`,
    ),
    `echo ${NO_NODE} 1>&2`,
    'exit /b 127',
    ':run',
    // On one line, because cmd would read on in a file that an upgrade has since replaced.
    `"%TABREINS_NODE%" ${start} & call exit /b %%errorlevel%%`,
  ]
  return `${lines.join('\r\n')}\r\n`
}

/** Browsers and MCP clients give a bare PATH and nothing of ours, so each script carries everything itself. */
export function scriptsFor(platform: NodeJS.Platform, parts: ScriptParts): { launcher: string; command: string } {
  if (platform === 'win32') {
    return {
      launcher: batchScript(parts, `${HOST_FLAGS} "%TABREINS_HOME%\\host\\native-host.js"`),
      command: batchScript(parts, '"%TABREINS_HOME%\\host\\cli.js" %*'),
    }
  }
  return {
    launcher: shellScript(parts, `${HOST_FLAGS} "$TABREINS_HOME/host/native-host.js"`, refusalInShell()),
    command: shellScript(parts, '"$TABREINS_HOME/host/cli.js" "$@"', `echo '${NO_NODE}' >&2`),
  }
}
