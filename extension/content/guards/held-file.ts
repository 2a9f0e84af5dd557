import { base64Of } from '../../../protocol/base64.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'

const PIECE_BYTES = 1_048_576

/** Null if the address gives nothing. A body that says it is too large is not read, and only its size is given. */
async function fetchBlob(url: string, mostBytes: number): Promise<Blob | { size: number; type: string } | null> {
  // The cache may still have what a form or a one-time address gave.
  const response = await fetch(url, { cache: 'force-cache' })
  const size = Number(response.headers.get('content-length'))
  if (response.ok && size <= mostBytes) return response.blob()
  void response.body?.cancel()
  return response.ok ? { size, type: '' } : null
}

/** A file that only this document can read, on its way to the worker. */
export class HeldFile {
  #coming: ReturnType<typeof fetchBlob> | undefined
  #rest: Blob | undefined

  /** The page may revoke a blob's address straight after its click, so this asks for it at once. */
  fetch(url: string, mostBytes: number = Number.POSITIVE_INFINITY): void {
    this.#coming = fetchBlob(url, mostBytes).catch(() => null)
  }

  async hold({ url, mostBytes }: PageParams<'holdFile'>): Promise<PageAnswer<'holdFile'>> {
    if (url) this.fetch(url, mostBytes)
    const file = await this.#coming
    this.#coming = undefined
    this.#rest = file instanceof Blob ? file : undefined
    return file ? { size: file.size, type: file.type } : null
  }

  /** In base64, and empty at the end. */
  nextPiece(): Promise<string> {
    const piece = this.#rest?.slice(0, PIECE_BYTES)
    this.#rest = piece?.size ? this.#rest?.slice(PIECE_BYTES) : undefined
    return piece ? base64Of(piece) : Promise.resolve('')
  }
}
