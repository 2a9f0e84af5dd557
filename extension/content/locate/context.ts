import type { SemanticsContext } from '../semantics/context.ts'
import type { FrameKeys } from './frame-keys.ts'
import type { Refs } from './refs.ts'

/** The part of the session that it takes to find elements, and to name them to the worker. */
export type LocateContext = SemanticsContext & { readonly refs: Refs; readonly frameKeys: FrameKeys }
