/** What the host tells the keeper, once. Both ends are one build, on a channel that nothing else holds. */
export type Order = { command: string; args: string[]; cwd: string; env: NodeJS.ProcessEnv }

/** What the keeper tells the host, once. */
export type Ending = { startError: string } | { exit: string }
