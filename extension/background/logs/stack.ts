import type { Protocol } from 'devtools-protocol'

/** Lines and columns count from 1. */
export type Place = { file: string; line: number; column: number; isLibrary: boolean }

export type Frame = {
  name: string
  built: Place
  scriptId?: string
  /** Null once we know that there is no source map for it. */
  original?: Place | null
}

/** An error or one of its causes. */
export type Thrown = { message: string; frames: Frame[] }

const LIBRARY = /\/node_modules\/|^node_modules\/|\/@(vite|react-refresh)\b|^(chrome-extension|node):/
const FRAME_LINE = /^\s+at (?:async )?(?:(.+?) \()?(.+):(\d+):(\d+)\)?$/
const MOST_FRAMES = 50
const BRIEF_FRAMES = 3

export function isLibraryFile(file: string): boolean {
  return LIBRARY.test(file)
}

function frameAt(name: string, file: string, line: number, column: number, scriptId?: string): Frame {
  return { name, scriptId, built: { file, line, column, isLibrary: isLibraryFile(file) } }
}

/** Code without an address, such as our own wrappers, is left out. */
export function framesOf(callFrames: Protocol.Runtime.CallFrame[] = []): Frame[] {
  return callFrames
    .filter(({ url }) => url)
    .slice(0, MOST_FRAMES)
    .map((call) => frameAt(call.functionName, call.url, call.lineNumber + 1, call.columnNumber + 1, call.scriptId))
}

/** Reads an error's `stack`. */
export function parseThrown(stack: string): Thrown {
  const lines = stack.split('\n')
  const start = lines.findIndex((line) => /^\s+at \S/.test(line))
  const frames = lines.slice(start < 0 ? lines.length : start).flatMap((text) => {
    const [, name = '', file = '', line, column] = FRAME_LINE.exec(text.slice(0, 1_000)) ?? []
    return /^[\w-]+:/.test(file) ? frameAt(name, file, Number(line), Number(column)) : []
  })
  return { message: lines.slice(0, start < 0 ? undefined : start).join('\n'), frames: frames.slice(0, MOST_FRAMES) }
}

function isOwn({ built, original }: Frame): boolean {
  return !(original ?? built).isLibrary
}

function frameText({ name, built, original }: Frame): string {
  const { file, line, column } = original ?? built
  const place = `${file}:${line}:${column}`
  // A minifier's name would not be found in the source.
  return name && !(original && /(^|\.)[\w$]{1,2}$/.test(name)) ? `${name} (${place})` : place
}

function caveatFor(frames: Frame[]): string {
  const built = frames.filter(({ original }) => !original)
  if (built.length === 0) return ''
  const which = built.length < frames.length ? 'addresses are ' : ''
  return built.every(({ original }) => original === null)
    ? ` [no source map: ${which}built code]`
    : ` [${which}built code]`
}

/** The place in the app's own code, and its nearest callers there. A place in built code says too little to add those. */
export function briefStack(frames: Frame[], most: number = BRIEF_FRAMES): string {
  const own = frames.filter(isOwn)
  const shown = own.length > 0 ? own.slice(0, own[0]?.original ? most : 1) : frames.slice(0, 1)
  return shown.length > 0 ? ` at ${shown.map(frameText).join(' < ')}${caveatFor(shown)}` : ''
}

/** A line for each of the app's own frames, and one for each run of a library's. */
export function wholeStack(frames: Frame[]): string {
  const isShown = (frame: Frame, index: number): boolean => isOwn(frame) || (index === 0 && !frames.some(isOwn))
  const lines: string[] = []
  let folded = 0
  for (const [index, frame] of frames.entries()) {
    if (folded > 0 && !isShown(frame, index)) lines.pop()
    folded = isShown(frame, index) ? 0 : folded + 1
    lines.push(folded > 0 ? `(${folded} library ${folded === 1 ? 'frame' : 'frames'})` : `at ${frameText(frame)}`)
  }
  return lines.map((line) => `\n  ${line}`).join('') + caveatFor(frames.filter(isShown))
}

export function isMapped(frames: Frame[]): boolean {
  return Boolean(frames.find(isOwn)?.original)
}
