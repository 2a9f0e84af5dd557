// The build replaces this file's declarations with plain ones (scripts/lib/sdk-types.ts), so that users need no zod.
import type { Result } from '../../protocol/result.ts'
import type { Arguments, PromisedField, ToolName } from '../../protocol/tools/index.ts'

export type { ErrorCode } from '../../protocol/result.ts'
export type WireResult = Result
export type ToolArguments = { [Name in ToolName]: Arguments<Name> }
export type Promised = { [Name in ToolName]: PromisedField<Name> }
