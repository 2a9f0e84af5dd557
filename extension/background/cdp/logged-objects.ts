import { z } from 'zod'
import type { DebuggerSession } from './session.ts'

/** `stacks` has an error's own first, and then those of its causes. `text` has its further fields. */
const contentsSchema = z.object({ text: z.string(), stacks: z.array(z.string()) })
export type Contents = z.infer<typeof contentsSchema>

/** Runs in the page, so it uses nothing from outside itself. It calls no getter of the page's. */
function contentsOfThis(this: object): Contents {
  let room = 6_000
  const brief = (text: string): string => (text.length > 1_000 ? `${text.slice(0, 1_000)}…` : text)
  const list = <Item>(items: Iterable<Item>, showItem: (item: Item) => string): string => {
    const shown: string[] = []
    for (const item of items) {
      if (room <= 0) return [...shown, '…'].join(', ')
      shown.push(showItem(item))
    }
    return shown.join(', ')
  }
  const fields = (value: object, path: object[]): string =>
    list(Object.keys(value), (name) => {
      const field = Object.getOwnPropertyDescriptor(value, name)
      room -= name.length + 2
      return `${brief(name)}: ${field?.get ? '(getter)' : show(field?.value, path)}`
    })
  const leaf = (value: unknown): string | undefined => {
    if (typeof value === 'string') return JSON.stringify(brief(value))
    if (typeof value === 'function') return `function ${value.name}`
    if (typeof value !== 'object' || value === null || value instanceof RegExp || value instanceof URL)
      return brief(String(value))
    if (value instanceof Date) return value.toJSON() ?? 'Invalid Date'
    if (value instanceof Error) return brief(`${value.name}: ${value.message}`)
    return value instanceof EventTarget || ArrayBuffer.isView(value) ? value.constructor.name : undefined
  }
  const show = (value: unknown, around: object[]): string => {
    const text = leaf(value)
    room -= (text?.length ?? 2) + 2
    if (text !== undefined || typeof value !== 'object' || value === null) return text ?? ''
    if (around.includes(value)) return '(circular)'
    if (around.length > 6) return '…'
    const path = [...around, value]
    if (Array.isArray(value) || value instanceof Set) return `[${list(value, (item) => show(item, path))}]`
    if (value instanceof Map) return `{${list(value, ([key, item]) => `${show(key, path)} => ${show(item, path)}`)}}`
    return `{${fields(value, path)}}`
  }
  if (!(this instanceof Error)) return { text: show(this, []), stacks: [] }
  const stacks: string[] = []
  for (let at: unknown = this; at !== undefined && stacks.length < 5; at = at instanceof Error ? at.cause : undefined)
    stacks.push(at instanceof Error && at.stack ? at.stack.slice(0, 20_000) : show(at, []))
  const { cause: _, ...others }: Partial<Error> = { ...this }
  return { text: fields(others, [this]), stacks }
}

/** What a logged object holds now. Undefined once its page has gone. */
export async function readLogged(
  session: DebuggerSession,
  objectId: string,
  child: string | undefined,
): Promise<Contents | undefined> {
  const call = { objectId, functionDeclaration: String(contentsOfThis), returnByValue: true, silent: true }
  const answer = await session.send('Runtime.callFunctionOn', call, child).catch(() => undefined)
  return contentsSchema.safeParse(answer?.result.value).data
}
