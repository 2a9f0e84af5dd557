import { escapePattern } from '../../../protocol/text.ts'
import { type Part, partsOf, placeInAddress } from '../template.ts'

// A flow's strings as JavaScript. Whatever they hold, they stay strings.

function escaped(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cs}\u2028\u2029]/gu,
    (character) =>
      ({ '\n': '\\n', '\t': '\\t' })[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

export function literal(text: string): string {
  return `'${escaped(text.replace(/[\\']/g, '\\$&'))}'`
}

export function inputKey(name: string): string {
  return /^[a-z_]\w*$/i.test(name) && name !== '__proto__' ? name : `[${literal(name)}]`
}

function inputOf(name: string): string {
  return `inputs${inputKey(name) === name ? '.' : ''}${inputKey(name)}`
}

function stringOf(all: Part[], spell: (input: string, before: string) => string = (input) => input): string {
  const parts = all.filter((part) => !('literal' in part) || part.literal)
  const plain = (some: Part[]): string =>
    some.map((part) => ('literal' in part ? part.literal : 'input' in part ? 'x' : '{{*}}')).join('')
  if (!parts.some((part) => 'input' in part)) return literal(plain(parts))
  const pieces = parts.map((part, index) =>
    'input' in part
      ? `\${${spell(inputOf(part.input), plain(parts.slice(0, index)))}}`
      : escaped(plain([part]).replace(/[\\`$]/g, '\\$&')),
  )
  return parts.length === 1 ? pieces.join('').slice(2, -1) : `\`${pieces.join('')}\``
}

export function textOf(template: string): string {
  return stringOf(partsOf(template))
}

export function addressOf(template: string): string {
  const encoders = { origin: '', path: 'encodeURI', query: 'encodeURIComponent' }
  return stringOf(partsOf(template), (input, before) => {
    const encoder = encoders[placeInAddress(before)]
    return encoder ? `${encoder}(${input})` : input
  })
}

export function hasWildcard(template: string): boolean {
  return partsOf(template).some((part) => 'isWildcard' in part)
}

/** A regular expression for the whole of a text. One with inputs needs the helper `like`. */
export function regExpOf(template: string): string {
  const runs: Part[][] = [[]]
  for (const part of partsOf(template)) {
    if ('isWildcard' in part) runs.push([])
    else runs.at(-1)?.push(part)
  }
  if (runs.flat().some((part) => 'input' in part)) return `like(${runs.map((run) => stringOf(run)).join(', ')})`
  const pieces = runs.map((run) =>
    escaped(
      escapePattern(
        run
          .map((part) => ('literal' in part ? part.literal : ''))
          .join('')
          .trim(),
      ),
    ),
  )
  return `/^\\s*${pieces.join('.*')}\\s*$/s`
}

/** A string where that will do. */
export function matcherOf(template: string): string {
  return hasWildcard(template) ? regExpOf(template) : textOf(template)
}
