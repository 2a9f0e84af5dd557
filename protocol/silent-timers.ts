const REMEMBERED = 200

/** The places in a page's code whose last long timer changed nothing. Such a timer is not worth a warning. */
export class SilentTimers {
  readonly #sites: Set<number>

  constructor(sites: number[] = []) {
    this.#sites = new Set(sites)
  }

  get sites(): number[] {
    return [...this.#sites]
  }

  has(site: number): boolean {
    return this.#sites.has(site)
  }

  learn(site: number, wasSilent: boolean): void {
    this.#sites.delete(site)
    if (wasSilent) this.#sites.add(site)
    for (const oldest of this.#sites) if (this.#sites.size > REMEMBERED) this.#sites.delete(oldest)
  }
}
