import { join } from 'node:path'

/** The checkout's folder. */
export const ROOT: string = join(import.meta.dirname, '../..')
