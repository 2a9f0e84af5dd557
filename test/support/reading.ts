import { countTokens } from 'gpt-tokenizer'
import type { Result } from '../../protocol/result.ts'
import type { Tab } from './agent.ts'

/** What a model pays for a text, by the o200k tokenizer. */
export function tokensIn(text: string) {
  return countTokens(text, { disallowedSpecial: new Set() })
}

/** The ref of the control with this name, or of the one at `index` among several. */
export function refTo({ page }: Result, name: string, index = 0) {
  const control = page.controls.filter((one) => one.name === name)[index]
  if (!control) throw new Error(`No control "${name}" in:\n${page.text}`)
  return control.ref
}

export function namesIn({ page }: Result) {
  return page.controls.map(({ name }) => name)
}

/** Refs differ from run to run. */
export function withoutRefs(text: string) {
  return text.replace(/\[e\d+ /g, '[')
}

/** Every view of the page, from offset 0 to the end. */
export async function allViews(tab: Tab, args: object = {}) {
  const views: Result['page'][] = []
  for (let offset = 0; offset !== undefined; offset = views.at(-1).nextOffset) {
    views.push((await tab.ok('inspect', { ...args, offset })).page)
    if (views.at(-1).nextOffset <= offset) throw new Error(`Paging did not move on from offset ${offset}`)
  }
  return views
}

export function repeat(count: number, make: (number: number) => string) {
  return Array.from({ length: count }, (_, index) => make(index + 1)).join('')
}

/** A table whose Delete buttons report their row's number. */
export function orderTable(rows: number) {
  const row = (number: number) =>
    `<tr><td>Order ${number}</td><td>Customer ${number}x</td><td><button onclick="saw(${number})">Delete</button></td></tr>`
  return `<table><tr><th>Order</th><th>Customer</th><th></th></tr>${repeat(rows, row)}</table>`
}
