import { type CallToolResult, CLIENT_INFO_META_KEY, Server, type ServerContext } from '@modelcontextprotocol/server'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import { z } from 'zod'
import type { Progress } from '../../../protocol/browser-link.ts'
import { CREDENTIAL_VARIABLE } from '../../../protocol/client-link.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Reply } from '../../../protocol/result.ts'
import { renderResult } from '../../shared/render/render.ts'
import { VERSION } from '../../shared/version.ts'
import { warmUpFromFirstCall } from '../../shared/warm-up.ts'
import type { Caller, ClientOptions } from '../client.ts'
import { createClient } from '../create-client.ts'
import { DESKTOP_PREVIEW, OWN_NAMES } from './presets.ts'
import { firstRootOf } from './roots.ts'

export type McpOptions = Omit<ClientOptions, 'clientName'> & {
  json?: boolean
  timeoutMs?: number
  preset?: 'desktop-preview'
}

const PROGRESS_MS = 1_000
/** The transport closes on a longer line. Far above the limit for a call, so that one too large gets TOO_LARGE. */
const LINE_BYTES = 268_435_456

/** Newer clients name themselves in every request, older ones once at the start. */
const envelopeSchema = z.object({
  [CLIENT_INFO_META_KEY]: z.object({ name: z.string(), title: z.string().optional() }),
})

function toMcpResult({ result, imageData }: Reply, tool: string, json: boolean): CallToolResult {
  const content: CallToolResult['content'] = [
    { type: 'text', text: json ? JSON.stringify(result) : renderResult(result, tool) },
  ]
  if (result.image && imageData) content.push({ type: 'image', data: imageData, mimeType: result.image.mimeType })
  return result.ok ? { content } : { content, isError: true }
}

async function callWithProgress(
  client: Caller,
  tool: string,
  args: unknown,
  { mcpReq }: ServerContext,
  withinMs: number,
): Promise<Reply> {
  const progressToken = mcpReq._meta?.progressToken
  let latest: Progress = {}
  // MCP wants a number that grows with every notification, which a count of repeats does not.
  let progress = 0
  const timer = setInterval(() => {
    if (progressToken === undefined || mcpReq.signal.aborted) return
    const message = latest.requested ? `${latest.completed ?? 0} of ${latest.requested} done` : 'Waiting for the page'
    const params = { progressToken, progress: ++progress, message }
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => clearInterval(timer))
  }, PROGRESS_MS)
  const onProgress = (reported: Progress): void => {
    latest = reported
  }
  try {
    return await client.call(tool, args, { signal: mcpReq.signal, withinMs, onProgress })
  } finally {
    clearInterval(timer)
  }
}

/** Serves one conversation on stdio. When the client closes its end the process exits, which the host sees. */
export function serveMcp({ json = false, preset, timeoutMs = LIMITS.mcpCallMs, ...options }: McpOptions): void {
  const { instructions, alwaysPage, listTools, translate } = preset ? DESKTOP_PREVIEW : OWN_NAMES
  let clientName = 'Agent'
  const credential = process.env[CREDENTIAL_VARIABLE]
  let otherProject = async (): Promise<string | undefined> => undefined
  const client = createClient({
    ...options,
    alwaysPage,
    credential,
    clientName: () => clientName,
    otherProject: () => otherProject(),
  })

  // The low-level server, because the high-level one would validate arguments before our forgiving parser saw them.
  const createServer = (): Server => {
    const server = new Server({ name: 'tabreins', version: VERSION }, { capabilities: { tools: {} }, instructions })
    let root: Promise<string | undefined> | undefined
    const meet = (context?: ServerContext): void => {
      const caller =
        envelopeSchema.safeParse(context?.mcpReq.envelope).data?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion()
      clientName = caller?.title || caller?.name || clientName
      otherProject = () => {
        root ??= firstRootOf(server)
        return root
      }
      client.introduce()
    }
    server.oninitialized = meet
    server.setRequestHandler('tools/list', (_, context) => {
      meet(context)
      return { tools: listTools() }
    })
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      meet(context)
      try {
        // Gemini CLI adds this to every tool, for its own use. Calls run in order anyway.
        const { wait_for_previous: _, ...given } = params.arguments ?? {}
        const { tool, args } = translate(params.name, given)
        return toMcpResult(await callWithProgress(client, tool, args, context, timeoutMs), tool, json)
      } catch (error) {
        return toMcpResult(await client.refuse(params.name, error), params.name, json)
      }
    })
    return server
  }
  warmUpFromFirstCall()
  serveStdio(createServer, {
    transport: new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LINE_BYTES }),
    onerror: (error) => console.error(`tabreins mcp: ${error.message}`),
  })
}
