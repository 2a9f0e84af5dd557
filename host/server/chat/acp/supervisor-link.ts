/** What the host tells the supervisor, once. Both ends are one build, on a channel that nothing else holds. */
export type SpawnRequest = { command: string; args: string[]; cwd: string; env: NodeJS.ProcessEnv }

/** What the supervisor tells the host, once. */
export type Ending = { startError: string } | { exit: string }
