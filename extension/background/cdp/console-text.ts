import type { Protocol } from 'devtools-protocol'

type Value = Protocol.Runtime.RemoteObject

function textOf({ value, description, preview, subtype, type }: Value): string {
  if (value !== undefined) return String(value)
  if (!preview || subtype === 'error' || preview.properties.length === 0) return description ?? type
  const items = preview.properties.map(({ name, value: item }) => (subtype === 'array' ? item : `${name}: ${item}`))
  const list = [...items, ...(preview.overflow ? ['…'] : [])].join(', ')
  return subtype === 'array' ? `[${list}]` : `{${list}}`
}

/** A console call as DevTools would print it, format directives filled in. */
export function consoleText([first, ...rest]: Value[]): string {
  if (!first) return ''
  const fill = (directive: string): string => {
    const next = rest.shift()
    return next === undefined ? directive : directive === '%c' ? '' : textOf(next)
  }
  const head = first.type === 'string' ? textOf(first).replace(/%[sdifoOc]/g, fill) : textOf(first)
  return [head, ...rest.map(textOf)].join(' ')
}

/** The message, and the one line of the stack that says where. */
export function exceptionText({ text, exception }: Protocol.Runtime.ExceptionDetails): string {
  const [message, place] = (exception ? textOf(exception) : '').split(/\n\s+(?=at )/)
  return [text, message, place].filter(Boolean).join(' ')
}
