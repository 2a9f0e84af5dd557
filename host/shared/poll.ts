import { setTimeout as delay } from 'node:timers/promises'

/** Looks until it finds something, and gives that. Undefined if the last look, after `forMs`, found nothing either. */
export async function poll<Found>(
  look: (isLast: boolean) => Found | undefined | Promise<Found | undefined>,
  { everyMs, forMs }: { everyMs: number; forMs: number },
): Promise<Found | undefined> {
  for (const giveUpAt = Date.now() + forMs; ; await delay(everyMs)) {
    const isLast = Date.now() >= giveUpAt
    const found = await look(isLast)
    if (found !== undefined || isLast) return found
  }
}
