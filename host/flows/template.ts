import type { Pattern } from '../../protocol/flows/pattern.ts'

// In a flow's strings, {{name}} is an input, {{*}} is a wildcard, and {{{{ is two plain braces.

export type Part = { literal: string } | { input: string } | { isWildcard: true }
export type Values = ReadonlyMap<string, string>

export const WILDCARD: string = '{{*}}'
const PLACEHOLDER = /(\{\{\{\{|\{\{\s*(?:\*|[\p{L}_][\p{L}\p{N}_-]{0,63})\s*\}\})/u

export function partsOf(template: string): Part[] {
  return template.split(PLACEHOLDER).map((piece, index): Part => {
    if (index % 2 === 0) return { literal: piece }
    const inner = piece.slice(2, -2).trim()
    return piece === '{{{{' ? { literal: '{{' } : inner === '*' ? { isWildcard: true } : { input: inner }
  })
}

/** Wildcards with no word between them are one. */
export function templateOf(parts: Part[]): string {
  const pieces = parts.map((part) =>
    'literal' in part ? part.literal.replaceAll('{{', '{{{{') : 'input' in part ? `{{${part.input}}}` : '\0',
  )
  return pieces.join('').replace(/\0([\s,:;.()<>@-]*\0)*/g, WILDCARD)
}

export function inputsIn(template: string): string[] {
  return partsOf(template).flatMap((part) => ('input' in part ? part.input : []))
}

/** Whether it says more than that anything will do. */
export function isTelling(template: string): boolean {
  return partsOf(template).some((part) => 'input' in part || ('literal' in part && /[\p{L}\p{N}]/u.test(part.literal)))
}

export function toPattern(template: string, values: Values): Pattern {
  const pattern = ['']
  for (const part of partsOf(template)) {
    if ('isWildcard' in part) pattern.push('')
    else pattern.push(`${pattern.pop()}${'input' in part ? values.get(part.input) : part.literal}`)
  }
  return pattern
}

/** How an input is spelled at this point of an address: as it is up to the path, and encoded from there. */
export function placeInAddress(before: string): 'origin' | 'path' | 'query' {
  if (!/^[^/]*\/\/[^/]*\/|^[^/]+\/(?!\/)/.test(before.replace(/^\w+:\/$/, ''))) return 'origin'
  return /\?[^#]*$|#.*[?=]/.test(before) ? 'query' : 'path'
}

export function toAddress(template: string, values: Values): string {
  return partsOf(template).reduce((before, part) => {
    if (!('input' in part)) return before + ('literal' in part ? part.literal : WILDCARD)
    const [value = '', place] = [values.get(part.input)?.toWellFormed(), placeInAddress(before)]
    return (
      before +
      (place === 'origin'
        ? value
        : place === 'path'
          ? value.split('/').map(encodeURIComponent).join('/')
          : encodeURIComponent(value))
    )
  }, '')
}

/** `value` with each of its strings changed. `key` is the name of the field that holds it. */
export function mapStrings(value: unknown, change: (text: string, key: string) => unknown, key: string = ''): unknown {
  if (typeof value === 'string') return change(value, key)
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, key))
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, mapStrings(field, change, name)]))
}
