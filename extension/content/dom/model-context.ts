export type PageTool = { name: string; description?: string; inputSchema?: unknown; window?: Window }

type ModelContext = {
  getTools?(): Promise<PageTool[]>
  executeTool(tool: PageTool, input: object, options: { signal: AbortSignal }): Promise<unknown>
}

/** WebMCP. An element named "modelContext" would stand in for it on the document itself. */
export function modelContext(): ModelContext | undefined {
  return Object.getOwnPropertyDescriptor(Document.prototype, 'modelContext')?.get?.call(document)
}

/** This document's own tools, without those of its frames. Undefined if the browser has no WebMCP. */
export function offeredTools(): Promise<PageTool[]> | undefined {
  return modelContext()
    ?.getTools?.()
    .then(
      (tools) => tools.filter((tool) => (tool.window ?? window) === window),
      () => [],
    )
}
