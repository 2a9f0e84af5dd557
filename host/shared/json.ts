/** The value of a JSON text, or undefined if it is not one. For messages that a schema checks next. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
