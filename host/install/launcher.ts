export type LauncherParts = { node: string; script: string; home: string }

/** The host makes only short-lived garbage, for which V8 would otherwise take some 40 MB more. */
const NODE_FLAGS = '--optimize-for-size'

export function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** Inside double quotes in a batch file only % is special, and a Windows path cannot hold a double quote. */
function quoteForBatch(word: string): string {
  return `"${word.replaceAll('%', '%%')}"`
}

/** The script that the browser runs. It gets a bare PATH and no arguments of ours, so it carries everything itself. */
export function launcherFor(
  platform: NodeJS.Platform,
  { node, script, home }: LauncherParts,
): { name: string; text: string } {
  if (platform === 'win32') {
    const lines = [
      '@echo off',
      'chcp 65001 >nul',
      'setlocal DisableDelayedExpansion',
      `set ${quoteForBatch(`TABREINS_HOME=${home}`)}`,
      `set ${quoteForBatch(`TABREINS_NODE=${node}`)}`,
      'if not exist "%TABREINS_NODE%" set "TABREINS_NODE=node"',
      `"%TABREINS_NODE%" ${NODE_FLAGS} ${quoteForBatch(script)}`,
    ]
    return { name: 'launcher.cmd', text: `${lines.join('\r\n')}\r\n` }
  }
  const lines = [
    '#!/bin/sh',
    `export TABREINS_HOME=${quoteForShell(home)}`,
    `node=${quoteForShell(node)}`,
    '[ -x "$node" ] || node=node',
    `exec "$node" ${NODE_FLAGS} ${quoteForShell(script)}`,
  ]
  return { name: 'launcher.sh', text: `${lines.join('\n')}\n` }
}
