import { ToolError } from '../../protocol/errors.ts'
import type { Redactor } from '../../protocol/redact.ts'
import { clip, MASK } from '../../protocol/text.ts'
import { marksOf } from '../../protocol/tools/argument.ts'
import { declarationOf } from '../../protocol/tools/index.ts'
import { type Flow, INPUT_NAME } from './format.ts'
import type { Move } from './moves.ts'
import { type Part, templateOf, type Values } from './template.ts'
import { Wording } from './wording.ts'

const ASKS_FOR_SECRET =
  /\b(pass(word|phrase|code)|api.?key|token|secret|pin)\b(?! (name|label|note|description|hint|type))/i

/** A name for an input, from a field's label. */
function nameFromLabel(label: string, fallback: string): string {
  const name = (label.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 3).join('_')
  return INPUT_NAME.test(name) ? name : fallback
}

function takesSecret({ trace, args }: Move, value: string): boolean {
  const labels = [
    trace.target?.name,
    ...(trace.dialogs ?? []),
    ...Object.values(args),
    ...(value.match(/"[^"]{1,60}":/g) ?? []),
  ]
  const isBox = /^(true|false)$/.test(value)
  return (
    trace.isSecret === true ||
    (!isBox &&
      labels.some(
        (label) =>
          typeof label === 'string' &&
          label !== value &&
          label.length < 200 &&
          ASKS_FOR_SECRET.test(label.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ')),
      ))
  )
}

/** The inputs of a flow that is being written: those that were asked for, and one for each secret that it meets. */
export class DeclaredInputs {
  readonly wording: Wording
  readonly #asked: Values
  readonly #redactor: Redactor
  /** The names of the secret inputs, by their value if that is known. */
  readonly #secrets = new Map<string | symbol, string>()
  readonly #secretValues: Set<string>

  constructor(asked: Values, moves: Move[], redactor: Redactor) {
    for (const [name, value] of asked) {
      const twin = [...asked].find(([other, its]) => other !== name && its === value)?.[0]
      if (!INPUT_NAME.test(name))
        throw new ToolError(
          'INVALID_ARGUMENT',
          `"${clip(name, 64)}" is not a valid input name. Use one word, such as first_name.`,
        )
      if (!value.trim() || twin)
        throw new ToolError(
          'INVALID_ARGUMENT',
          twin
            ? `${name} and ${twin} have the same value, so they cannot be told apart. Do the steps with different ones.`
            : `The input ${name} needs the value that was used.`,
        )
    }
    this.#asked = asked
    this.#redactor = redactor
    const sensitive = moves.flatMap((move) =>
      Object.keys(move.args).flatMap((name) => this.#secretIn(move, name) ?? []),
    )
    this.#secretValues = new Set([
      ...sensitive,
      ...[...asked.values()].filter((value) => redactor.foundIn(value).length > 0),
    ])
    this.wording = new Wording(new Map([...asked].filter(([, value]) => !this.#secretValues.has(value))))
  }

  get secretNames(): string[] {
    return [...this.#secrets.values()]
  }

  /** Throws if an input that was asked for has turned up nowhere. */
  get declarations(): Flow['inputs'] {
    const unused = [...this.#asked.keys()].filter(
      (name) => !this.wording.used.has(name) && !this.secretNames.includes(name),
    )
    if (unused.length > 0)
      throw new ToolError(
        'INVALID_ARGUMENT',
        `No step used the value given for ${unused.join(', ')}. Give it exactly as it was entered or shown. Nothing was saved.`,
      )
    const plain = [...this.#asked].filter(([name]) => this.wording.used.has(name))
    const all = [
      ...plain.map(([name, value]) => [name, { default: value }]),
      ...this.secretNames.map((name) => [name, { secret: true }]),
    ]
    return all.length > 0 ? Object.fromEntries(all) : undefined
  }

  /** Masks what the flow has found to be secret, in a text that came from a page. */
  mask(text: string): string {
    return [...this.#secretValues].reduce(
      (safe, value) => (value.length > 3 ? safe.replaceAll(value, MASK) : safe),
      this.#redactor.redact(text),
    )
  }

  /** One string of an argument. `stored` is the journal's, and `given` the real one if that is known. */
  template(move: Move, name: string, stored: string, given: string | undefined): string {
    const { isAddress } = marksOf(declarationOf(move.tool).shape[name])
    const label = move.trace.target?.name ?? ''
    const isLost = given === undefined && (stored === MASK || (stored.endsWith('…') && stored.length > 1_000))
    if (isLost || given === MASK || this.#secretIn(move, name) !== undefined)
      return templateOf([
        { input: this.#secretFor(given === MASK ? undefined : given, nameFromLabel(label, 'secret')) },
      ])
    const text = this.mask(isAddress || given === undefined ? stored : given)
    const pieces = text
      .split(MASK)
      .map((piece) => (isAddress && !text.includes(MASK) ? this.wording.address(piece) : this.wording.argument(piece)))
    const known = [...this.#secretValues, ...this.#redactor.foundIn(given ?? '').map((secret) => secret.text)].find(
      (value) => given?.includes(value),
    )
    const parts = pieces.flatMap((own, index): Part[] =>
      index > 0 ? [{ input: this.#secretFor(pieces.length === 2 ? known : undefined, 'secret') }, ...own] : own,
    )
    return templateOf(parts)
  }

  #secretIn(move: Move, name: string): string | undefined {
    const value = move.given?.[name] ?? move.args[name]
    const { isSensitive, isName } = marksOf(declarationOf(move.tool).shape[name])
    // A stored secret's name is no secret, and neither is a key such as Enter.
    const isText =
      isSensitive &&
      !isName &&
      typeof value === 'string' &&
      value !== '' &&
      value !== MASK &&
      (move.args[name] === MASK || move.tool !== 'press_key')
    return isText && takesSecret(move, value) ? value : undefined
  }

  #secretFor(value: string | undefined, wanted: string): string {
    const known = value === undefined ? undefined : this.#secrets.get(value)
    if (known) return known
    let name = [...this.#asked].find(([, its]) => its === value)?.[0]
    for (let number = 1; !name; number++) {
      const next = number === 1 ? wanted : `${wanted}_${number}`
      if (!this.#asked.has(next) && !this.secretNames.includes(next)) name = next
    }
    this.#secrets.set(value ?? Symbol(), name)
    return name
  }
}

/** What a person might want to be asked for at each run: what was entered or chosen, and the rows that were picked. */
export function valuesToAskFor(moves: Move[], redactor: Redactor): { name: string; value: string }[] {
  const inputs = new DeclaredInputs(new Map(), moves, redactor)
  const offered = new Map<string, string>()
  const offer = (value: unknown, label: string, fallback: string): void => {
    const isPlain =
      typeof value === 'string' && /^(?!true$|false$)\S.{0,199}$/.test(value) && !`${inputs.mask(value)}`.includes(MASK)
    if (!isPlain || offered.has(value)) return
    const name = nameFromLabel(label, fallback)
    offered.set(value, [...offered.values()].includes(name) ? `${name}_${offered.size + 1}` : name)
  }
  for (const move of moves) {
    const { target } = move.trace
    const cell = target?.cells?.find(({ isOwn, text }) => isOwn && /\p{L}/u.test(text) && text !== target.name)
    const value = move.given?.value ?? move.given?.text ?? move.args.value
    if (declarationOf(move.tool).effect !== 'acts') continue
    if (cell) offer(cell.text, cell.column ?? '', 'row')
    if (typeof value === 'string' && !takesSecret(move, value)) offer(value, target?.name ?? '', 'text')
  }
  return [...offered].map(([value, name]) => ({ name, value }))
}
