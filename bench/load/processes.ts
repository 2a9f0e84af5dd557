import { readdirSync, readFileSync } from 'node:fs'

// Read from /proc, so these figures are for Linux only.

const TICK_MS = 10

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    // Processes come and go while they are being read.
    return ''
  }
}

/** The fields of a process's stat line that follow its name. */
function statOf(pid: number): number[] {
  return read(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ')
    .map(Number)
}

export function withDescendants(root: number): number[] {
  const parents = new Map(
    readdirSync('/proc')
      .map(Number)
      .filter(Boolean)
      .map((pid) => [pid, statOf(pid)[1]]),
  )
  const family = new Set([root])
  for (const member of family) for (const [pid, parent] of parents) if (parent === member) family.add(pid)
  return [...family]
}

/** `Rss` counts shared pages in full; `Pss` divides them among the processes that share them. */
export function megabytes(pids: number[], measure: 'Rss' | 'Pss'): number {
  const pattern = new RegExp(`^${measure}: +(\\d+)`, 'm')
  return pids.reduce((sum, pid) => sum + Number(pattern.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0), 0) / 1024
}

export function cpuMs(pids: number[]): number {
  return pids.map(statOf).reduce((sum, fields) => sum + ((fields[11] ?? 0) + (fields[12] ?? 0)) * TICK_MS, 0)
}
