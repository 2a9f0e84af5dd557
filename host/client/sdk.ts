import { z } from 'zod'
import { failure, ToolError } from '../../protocol/errors.ts'
import { TOOL_NAMES } from '../../protocol/tools/index.ts'
import { findHome } from '../shared/home.ts'
import { createClient } from './create-client.ts'
import type { ErrorCode, Promised, ToolArguments, WireResult } from './sdk-types.ts'
import { methodName } from './tool-names.ts'

export type { ErrorCode }

export type ConnectOptions = {
  /** Start or resume a named conversation, which outlives this process. */
  conversation?: string
  /** The root for previews, uploads and saved files. By default, the working directory. */
  project?: string
  /** Which connected profile, when there are several. */
  browser?: string
  /** A command that runs `tabreins relay` on the browser's machine, or the path of a relay's socket. */
  via?: string
  /** Use the profile of `tabreins launch`, and start it at the first call if need be. Needs no `setup`. */
  launch?: boolean
  /** Use a throwaway context behind the network policy, not the user's profile. */
  isolated?: boolean
  /** With `isolated`: sites that this conversation may reach, such as `localhost:3000`, beside those in the settings. */
  allow?: string[]
  /** Refuse screenshots that are not saved to a file. */
  noImages?: boolean
}

/** A screenshot's bytes are in `image.data`. */
export type Result = Omit<WireResult, 'image'> & { image?: NonNullable<WireResult['image']> & { data?: Uint8Array } }

type ToolName = keyof ToolArguments
type CamelCase<Name extends string> = Name extends `${infer Head}_${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Name

/** With the fields that the tool's result always has on success. Only an `open` that ends in a download has no tab. */
type ResultOf<Name extends ToolName> = Result & { [Field in Promised[Name] & keyof Result]: NonNullable<Result[Field]> }

type CallOptions = { signal?: AbortSignal | undefined }
type Method<Name extends ToolName> =
  Record<string, never> extends Required<ToolArguments[Name]>
    ? (args?: Record<string, never>, options?: CallOptions) => Promise<ResultOf<Name>>
    : (args: ToolArguments[Name], options?: CallOptions) => Promise<ResultOf<Name>>

/** A page that is printed gives `file`, and no `image`. */
type Printing = {
  screenshot(
    args: ToolArguments['screenshot'] & { saveAs: `${string}.pdf` },
    options?: CallOptions,
  ): Promise<Result & { file: NonNullable<Result['file']> }>
}

export type Browser = Printing & { [Name in ToolName as CamelCase<Name>]: Method<Name> } & {
  /** Ends an unnamed conversation, and leaves a named one. */
  close(): Promise<void>
}

/** A call that failed. `result` says how far it got. */
export class TabreinsError extends Error {
  override readonly name = 'TabreinsError'
  readonly code: ErrorCode
  readonly result: Result

  constructor(result: Result) {
    super(result.error?.message)
    this.code = result.error?.code ?? 'INTERNAL'
    this.result = result
  }
}

const optionsSchema = z.strictObject({
  conversation: z.string().optional(),
  project: z.string().optional(),
  browser: z.string().optional(),
  via: z.string().optional(),
  launch: z.boolean().optional(),
  isolated: z.boolean().optional(),
  allow: z.array(z.string()).optional(),
  noImages: z.boolean().optional(),
  // Results are always objects here.
  json: z.boolean().optional(),
})

/** Gives one method for each tool. The browser is looked for at the first call, and again whenever it was lost. */
export async function connect(options: ConnectOptions = {}): Promise<Browser> {
  const { data, error } = optionsSchema.safeParse(options)
  if (error) throw new TabreinsError(failure(new ToolError('INVALID_ARGUMENT', `connect: ${z.prettifyError(error)}`)))
  const client = createClient({ ...data, isPatient: true, home: findHome(), clientName: () => 'Script' })

  async function call(tool: ToolName, args?: unknown, { signal }: CallOptions = {}): Promise<Result> {
    const { result, imageData } = await client.call(tool, args, { signal })
    if (!result.ok) throw new TabreinsError(result)
    if (!result.image || imageData === undefined) return result
    return { ...result, image: { ...result.image, data: Buffer.from(imageData, 'base64') } }
  }

  const methods = Object.fromEntries(TOOL_NAMES.map((tool) => [methodName(tool), call.bind(undefined, tool)]))
  // The names are computed, which the compiler cannot follow.
  return { ...methods, close: () => client.close() } as Browser
}
