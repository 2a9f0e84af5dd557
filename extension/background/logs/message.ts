import type { Protocol } from 'devtools-protocol'
import type { Redactor } from '../../../protocol/redact.ts'
import type { Contents } from '../cdp/logged-objects.ts'
import { maskTokens } from './masking.ts'
import { briefStack, type Frame, framesOf, isMapped, parseThrown, type Thrown, wholeStack } from './stack.ts'

type RemoteObject = Protocol.Runtime.RemoteObject

/** One argument of a console call. */
type Value = {
  text: string
  isString?: boolean
  /** The error, and then its causes. */
  errors?: Thrown[]
  /** Set while the page has more of it than `text` shows. */
  objectId?: string
}

const VALUE_CHARS = 6_000
const MOST_VALUES = 20
const BRIEF_ERROR_CHARS = 200

function previewText({ value, description, preview, subtype, type, unserializableValue }: RemoteObject): string {
  if (value !== undefined) return String(value)
  if (!preview || preview.properties.length === 0 || subtype === 'node')
    return unserializableValue ?? description ?? type
  const items = preview.properties.map(({ name, value: item }) => (subtype === 'array' ? item : `${name}: ${item}`))
  const list = [...items, ...(preview.overflow ? ['…'] : [])].join(', ')
  return subtype === 'array' ? `[${list}]` : `{${list}}`
}

/** A preview is exact, since it is made as the line is logged. But it goes one level deep, and has few fields. */
function hasMoreThanPreview({ preview, subtype }: RemoteObject): boolean {
  if (subtype === 'proxy' || subtype === 'map' || subtype === 'set') return true
  if (!preview || (subtype && subtype !== 'array')) return false
  const isCut = ({ type, subtype: kind, value = '' }: Protocol.Runtime.PropertyPreview): boolean =>
    (type === 'object' && kind !== 'null') || value.includes('…')
  return preview.overflow || preview.properties.some(isCut)
}

/** What the page has printed or thrown. It is whole once its objects are read and its frames resolved. */
export class Message {
  readonly #values: Value[]
  /** Where the console was called, or a value that is no error was thrown. */
  readonly #calledAt: Frame[]
  readonly #redactor: Redactor
  #isThrown = false

  constructor(args: RemoteObject[], calledAt: Frame[], redactor: Redactor) {
    this.#redactor = redactor
    this.#calledAt = calledAt
    this.#values = args.slice(0, MOST_VALUES).map((arg): Value => {
      const { objectId, description = '' } = arg
      if (arg.subtype === 'error') return { text: '', errors: [this.#thrown(description)], objectId }
      const text = redactor.clip(previewText(arg), VALUE_CHARS)
      return { text, isString: arg.type === 'string', objectId: hasMoreThanPreview(arg) ? objectId : undefined }
    })
  }

  static ofException(details: Protocol.Runtime.ExceptionDetails, redactor: Redactor): Message {
    const { text, exception, stackTrace, url = '', lineNumber, columnNumber, scriptId = '' } = details
    const frames = framesOf(stackTrace?.callFrames ?? [{ functionName: '', url, lineNumber, columnNumber, scriptId }])
    const args: RemoteObject[] = [{ type: 'symbol', description: text }, ...(exception ? [exception] : [])]
    const message = new Message(args, frames, redactor)
    message.#isThrown = true
    // An error's own stack ends after ten frames, which may all be a library's. The debugger's lacks awaiting callers.
    const [error] = message.#errors
    if (
      error &&
      frames.length >= error.frames.length &&
      (error.frames[0]?.built.line ?? frames[0]?.built.line) === frames[0]?.built.line
    )
      error.frames = frames
    return message
  }

  get frames(): Frame[] {
    return [...this.#errors.flatMap(({ frames }) => frames), ...(this.#errors.length > 0 ? [] : this.#calledAt)]
  }

  get hasStack(): boolean {
    return this.#errors.length > 0
  }

  get hasUnreadObjects(): boolean {
    return this.#values.some(({ objectId }) => objectId)
  }

  /** `isLate` if the page may have changed them since. */
  async readObjects(read: (objectId: string) => Promise<Contents | undefined>, isLate: boolean): Promise<void> {
    const reading = this.#values.map(async (value) => {
      const { objectId } = value
      value.objectId = undefined
      const contents = objectId ? await read(objectId) : undefined
      if (!contents) return
      const text = this.#redactor.clip(maskTokens(contents.text), VALUE_CHARS)
      if (value.errors) value.errors.push(...contents.stacks.slice(1).map((stack) => this.#thrown(stack)))
      value.text = value.errors ? text && ` {${text}}` : isLate ? `${text} (as it is now)` : text
    })
    await Promise.all(reading)
  }

  /** `isPlaced` adds where the console was called, if a source map tells. */
  brief(isPlaced: boolean): string {
    const text = this.#join(({ message, frames }, index) => {
      return this.#redactor.clip(message, BRIEF_ERROR_CHARS) + briefStack(frames, index > 0 ? 1 : undefined)
    }, '; caused by ')
    const hasPlace = !this.hasStack && (this.#isThrown || (isPlaced && isMapped(this.#calledAt)))
    return hasPlace ? text + briefStack(this.#calledAt, this.#isThrown ? undefined : 1) : text
  }

  whole(): string {
    const text = this.#join(({ message, frames }) => message + wholeStack(frames), '\ncaused by ')
    const fields = this.#values.flatMap(({ errors, text: own }) => (errors && own ? `\nfields:${own}` : []))
    return text + fields.join('') + (this.hasStack ? '' : wholeStack(this.#calledAt))
  }

  get #errors(): Thrown[] {
    return this.#values.flatMap(({ errors }) => errors ?? [])
  }

  #thrown(stack: string): Thrown {
    const { message, frames } = parseThrown(stack)
    return { message: this.#redactor.clip(message, VALUE_CHARS), frames }
  }

  /** As DevTools would print the call, with format directives filled in. */
  #join(errorText: (error: Thrown, index: number) => string, between: string): string {
    const textOf = ({ text, errors }: Value): string => errors?.map(errorText).join(between) ?? text
    const [first, ...rest] = this.#values
    if (!first) return ''
    const fill = (directive: string): string => {
      const next = rest.shift()
      return next === undefined ? directive : directive === '%c' ? '' : textOf(next)
    }
    const head = first.isString ? first.text.replace(/%[sdifoOc]/g, fill) : textOf(first)
    return [head, ...rest.map(textOf)].join(' ')
  }
}
