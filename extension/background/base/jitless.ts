import { z } from 'zod'

// An extension page may not evaluate code. Schemas read this as they are made, so it is imported before any of them.
z.config({ jitless: true })
