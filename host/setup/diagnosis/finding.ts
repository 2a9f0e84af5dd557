/** A broken link, in two sentences for the user. */
export type Fault = { cause: string; fix: string }

export type Link =
  'node' | 'settings' | 'manifest' | 'launcher' | 'extension' | 'socket' | 'mcp' | 'client' | 'relay' | 'agent'

/** One line of what `tabreins doctor` reports. A `warning` stops nothing that is in use. */
export type Finding = { link: Link; status: 'ok' | 'warning' | 'broken' | 'skipped'; detail: string; fix?: string }

export function ok(link: Link, detail: string): Finding {
  return { link, status: 'ok', detail }
}

export function broken(link: Link, { cause, fix }: Fault): Finding {
  return { link, status: 'broken', detail: cause, fix }
}

export function warning(link: Link, fault: Fault): Finding {
  return { ...broken(link, fault), status: 'warning' }
}

export function skipped(link: Link, detail: string): Finding {
  return { link, status: 'skipped', detail }
}
