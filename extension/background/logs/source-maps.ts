import { FlattenMap, isIgnored, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping'
import { isAtOrigin, isWebUrl } from '../../../protocol/urls.ts'
import { listScripts, type Script } from '../cdp/scripts.ts'
import type { DebuggerSession } from '../cdp/session.ts'
import { loadText } from '../cdp/streams.ts'
import { type Frame, isLibraryFile, type Place } from './stack.ts'

/** A script or a style sheet. `version` changes with its content. */
export type Built = {
  url: string
  /** Its address is only what it says of itself. */
  hasSourceURL?: boolean
  mapUrl: string
  version: string
  frameId: string
  child: string | undefined
}

const MAP_CHARS = 50_000_000
/** Maps and lists of scripts are large, so they serve one burst of errors and are then let go. */
const KEPT_MS = { scripts: 500, map: 10_000 }

/** A source's path as the project has it, without what a server or a bundler has put before it. */
export function projectPath(source: string): string {
  const path = source.replace(/^file:\/\/|^[\w-]+:\/\/[^/]*\/(@fs(?=\/)|\[project\]\/|\([\w-]+\)\/)?(\.\/)?/, '')
  return path
    .replace(/\?.*/, '')
    .replace(/(%[\da-f]{2})+/gi, (encoded) => new URLSearchParams(`a=${encoded}`).get('a') ?? '')
}

function holds({ scriptId, url, startLine, endLine }: Script, { built, scriptId: wanted }: Frame): boolean {
  return url === built.file && (scriptId === wanted || (built.line > startLine && built.line <= endLine + 1))
}

function keptFor<Value>(
  ms: number,
  cache: Map<string, Promise<Value>>,
  key: string,
  make: () => Promise<Value>,
): Promise<Value> {
  const known = cache.get(key)
  if (known) return known
  const made = make().finally(() => setTimeout(() => cache.delete(key), ms))
  cache.set(key, made)
  return made
}

/** Takes places in a tab's built code back to the files that the developer wrote. */
export class SourceMaps {
  readonly #session: DebuggerSession
  readonly #isReadable: (url: string) => boolean
  readonly #scripts = new Map<string, Promise<Script[]>>()
  readonly #maps = new Map<string, Promise<TraceMap | undefined>>()

  constructor(session: DebuggerSession, isReadable: (url: string) => boolean) {
    this.#session = session
    this.#isReadable = isReadable
    session.on('Page.frameNavigated', () => this.#scripts.clear())
  }

  /** Sets `original` on the frames whose scripts are still there. */
  async resolve(frames: Frame[], child: string | undefined): Promise<void> {
    const wanted = frames.filter(({ built, original }) => !built.isLibrary && original === undefined)
    if (wanted.length === 0) return
    const scripts = await keptFor(KEPT_MS.scripts, this.#scripts, child ?? '', () => listScripts(this.#session, child))
    const resolving = wanted.map(async (frame) => {
      const candidates = scripts.filter((script) => holds(script, frame))
      // A hot update runs a module again under its old address.
      const script =
        candidates.find(({ scriptId }) => scriptId === frame.scriptId) ??
        candidates.toSorted((one, other) => Number(one.scriptId) - Number(other.scriptId)).at(-1)
      if (!script) return
      const { url, sourceMapURL: mapUrl = '', hash: version, startLine, startColumn, hasSourceURL } = script
      const built = {
        url,
        hasSourceURL,
        mapUrl,
        version,
        frameId: script.executionContextAuxData?.frameId ?? '',
        child,
      }
      const line = frame.built.line - (hasSourceURL ? 0 : startLine)
      const column = frame.built.column - (line === 1 && !hasSourceURL ? startColumn : 0)
      frame.original = await this.placeIn(built, line, column)
    })
    await Promise.all(resolving)
  }

  /** Null if no map covers it. */
  async placeIn(built: Built, line: number, column: number): Promise<Place | null> {
    if (!built.mapUrl) return null
    const load = (): Promise<TraceMap | undefined> => this.#load(built).catch(() => undefined)
    const map = await keptFor(KEPT_MS.map, this.#maps, `${built.version} ${built.url}`, load)
    const found = map && line > 0 && column > 0 && originalPositionFor(map, { line, column: column - 1 })
    if (!found || found.source === null) return null
    const isLibrary = isIgnored(map, found.source) || isLibraryFile(found.source)
    return { file: projectPath(found.source), line: found.line, column: found.column + 1, isLibrary }
  }

  async #load({ url, hasSourceURL, mapUrl, frameId, child }: Built): Promise<TraceMap | undefined> {
    if (mapUrl.startsWith('data:')) return FlattenMap(await (await fetch(mapUrl)).text(), isWebUrl(url) ? url : null)
    const { href } = new URL(mapUrl, url)
    // The request carries cookies, so a page must not be able to aim it at another site.
    if (hasSourceURL || !isWebUrl(href) || !isAtOrigin(href, new URL(url).origin) || !this.#isReadable(href))
      return undefined
    const text = await loadText(this.#session, { url: href, frameId, child }, MAP_CHARS)
    return text === undefined ? undefined : FlattenMap(text, href)
  }
}
