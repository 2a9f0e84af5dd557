declare const FileReader: new () => {
  result: unknown
  error: unknown
  onload: (() => void) | null
  onerror: (() => void) | null
  readAsDataURL(blob: object): void
}

/** The bytes of a blob that has no type. For the browser's side alone. */
export function base64Of(blob: object): Promise<string> {
  const reader = new FileReader()
  reader.readAsDataURL(blob)
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result).replace(/^.*?(,|$)/, ''))
    reader.onerror = () => reject(reader.error)
  })
}
