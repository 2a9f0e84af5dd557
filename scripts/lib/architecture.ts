/**
 * A folder or file, or a list of siblings that may not import each other. A sibling may itself be an ordered list: in
 * `[['setup', 'client'], 'server']` the client may import setup, and neither has any dealings with the server.
 */
export type Layer = string | (string | string[])[]

/** All paths are relative to the part. A path names a file, or a folder with all that is in it. */
export type PartRules = {
  /** The part is a tool for developers. It runs in Node, and may also import these folders, given from the root. */
  toolOver?: string[]
  /** No file imports itself by way of others, be it for a type or with `import()`. */
  noCycles?: true
  /** Only these may have a module-level `let`, or do anything when they are imported. */
  entryPoints?: string[]
  /** Only these may use `chrome.debugger`. Without this list, nothing in the part may. */
  chromeDebugger?: string[]
  /** Only these may use `chrome.scripting`. Without this list, nothing in the part may. */
  chromeScripting?: string[]
  /** Only these may send a debugger command. Others may listen to events, with `on`. */
  debuggerCommands?: string[]
  /** Only these may import `clip`, `cut` or `quote`. The rest use a Redactor's, which mask before they cut. */
  unmaskedCuts?: string[]
}

export type Architecture = { parts: Record<string, PartRules>; layers: Record<string, Layer[]> }

/** What is in each of these folders, lowest first. A layer imports only itself and those before it. */
const LAYERS: Architecture['layers'] = {
  field: [
    'sandbox',
    'apps',
    'stage',
    ['chores', 'walk', 'risks', 'by-hand.ts'],
    ['main.ts', 'agents.ts', 'windows.ts', 'upgrade.ts'],
  ],
  host: [
    'shared',
    'native-bridge.ts',
    [['workspace', 'transport'], 'settings', 'journal', 'secrets', 'browser'],
    'flows',
    [['setup', 'client'], 'server'],
    'doctor',
    'commands',
    'bin',
  ],
  'extension/content': [
    ['main-world', 'dom'],
    ['link', 'secrets'],
    ['settle', 'semantics'],
    'locate',
    ['read', 'guards'],
    'input',
    ['forms', 'consent', 'data', 'developer', 'flows'],
    'session.ts',
    'page-script.ts',
    'main.ts',
  ],
  'extension/background': [
    'base',
    'policy',
    'storage',
    'cdp',
    ['page', 'logs'],
    'tabs',
    ['registry', 'approvals'],
    'context',
    'guards',
    'reading',
    'consent',
    'actions',
    ['downloading', ['extracting', 'flows'], 'developer'],
    'tools',
    'link',
    'ui',
    'worker.ts',
  ],
  'host/setup': ['install', 'diagnosis', 'clients'],
  'host/server': [
    'tools',
    'conversations',
    'socket',
    ['chat', 'isolated'],
    ['browser-names.ts', 'handover-key.ts'],
    'profile-host.ts',
  ],
  'host/server/chat': [
    'agent.ts',
    ['models', 'acp', 'prompt.ts', 'transcript.ts'],
    ['loop', 'agent-form.ts', 'markdown.ts', 'turn-writer.ts'],
    'agents.ts',
    ['agent-services.ts', 'chat.ts'],
    'chats.ts',
  ],
  'extension/sidepanel': [
    'jitless.ts',
    'store',
    'parts',
    'settings',
    ['timeline', 'agents', 'flows'],
    'chat',
    'conversation',
    'first-run.tsx',
    'panel.tsx',
    'main.tsx',
  ],
}

const PARTS: Architecture['parts'] = {
  // It must not judge the extension by the extension's own code.
  field: {
    noCycles: true,
    entryPoints: ['main.ts', 'agents.ts', 'windows.ts', 'upgrade.ts', 'walk/in-page/main.ts', 'walk/in-page/timers.ts'],
    toolOver: ['bench', 'scripts/lib', 'host/shared'],
  },
  protocol: { noCycles: true, entryPoints: [] },
  host: {
    noCycles: true,
    entryPoints: ['bin'],
    debuggerCommands: ['browser', 'server/isolated'],
    // The worker has masked all results. What is left to mask is what a chat's agent says, before it is stored.
    unmaskedCuts: [
      'shared',
      'native-bridge.ts',
      'workspace',
      'settings',
      'secrets',
      'setup',
      'flows',
      'doctor',
      'client',
      'commands',
      'server/tools',
      'server/isolated',
      'server/conversations/flow-calls.ts',
      'server/conversations/flow-run.ts',
      'server/chat/acp/failures.ts',
      'server/chat/prompt.ts',
    ],
  },
  'extension/content': { noCycles: true, entryPoints: ['main.ts', 'main-world/probe.ts'], unmaskedCuts: [] },
  'extension/background': {
    noCycles: true,
    entryPoints: ['worker.ts', 'base/jitless.ts'],
    chromeDebugger: ['cdp/session.ts'],
    chromeScripting: ['page/page-script.ts', 'page/selected-text.ts'],
    debuggerCommands: ['cdp'],
    unmaskedCuts: [],
  },
  'extension/sidepanel': { noCycles: true, entryPoints: ['main.tsx', 'jitless.ts'], debuggerCommands: [] },
}

export const ARCHITECTURE: Architecture = { parts: PARTS, layers: LAYERS }
