import { type Change, type Redesign, shuffled } from './changes.ts'

// A made-up help desk, drawn anew for each redesign. Replays work on the records that are named here.

export const CUSTOMER: string = 'Grace Field'
export const ADDRESS: string = 'Shipping address'

const CUSTOMERS = ['Ada Stone', CUSTOMER, 'Linus Brook', 'Mary Vale', 'Omar Reed', 'Yuki Moor']
const ADDRESSES = ['Billing address', ADDRESS, 'Returns address']

const SCRIPT = `const $ = (mark, root = document) => root.querySelector('[data-js=' + mark + ']')
async function send(path, body) {
  const answer = await fetch(path, { method: 'POST', body: JSON.stringify(body) })
  $('status').textContent = answer.ok ? await answer.text() : 'Something went wrong.'
}
let chosen
addEventListener('click', ({ target }) => {
  const { js, record } = target.closest('[data-js]')?.dataset ?? {}
  if (js === 'refund' || js === 'delete') {
    chosen = { kind: js, customer: record }
    $('title').textContent = js === 'refund' ? 'Refund order' : 'Delete order'
    $('dialog').showModal()
  }
  if (js === 'cancel' || js === 'confirm') $('dialog').close()
  if (js === 'confirm') send('/api/' + chosen.kind, { customer: chosen.customer, reason: $('reason').value, method: $('method').value })
  if (js === 'clear') send('/api/clear', { address: record })
  const part = target.closest('section')
  if (js === 'save') send('/api/address', { address: record, street: $('street', part).value, isDefault: $('default', part).checked })
})
if ($('list')) fetch('/list').then((answer) => answer.text()).then((html) => { $('list').innerHTML = html })`

export class DeskPages {
  readonly #redesign: Redesign
  #count = 0

  constructor(redesign: Redesign) {
    this.#redesign = redesign
  }

  has(change: Change): boolean {
    return this.#redesign.changes.includes(change)
  }

  orders(): string {
    const method = this.#field('Method', 'method', 'select', '<option>Card<option>Voucher<option>Cash</select>')
    const buttons = this.#moved('moved buttons', [this.#button('Cancel', 'cancel'), this.#saving('Confirm', 'confirm')])
    const dialog = `<dialog data-js="dialog"><h2 data-js="title"></h2>${this.#field('Reason', 'reason', 'input')}${method}${buttons}</dialog>`
    return this.#page('Orders', `${this.#wrapped('<div data-js="list">Loading…</div>')}${dialog}`)
  }

  list(): string {
    const added = this.has('added rows') ? Array.from({ length: 40 }, (_, index) => `Depot ${index + 1}`) : []
    const names = [...added, ...this.#records(CUSTOMERS, CUSTOMER, 'Jr')]
    const [row, cell] = this.has('cards for the table') ? ['div', 'div'] : ['tr', 'td']
    const inColumns = (cells: string[], tag: string): string =>
      this.#moved(
        'moved columns',
        cells.map((text) => `<${tag}>${this.#wrapped(text)}</${tag}>`),
      )
    const rows = names.map((name, index) => {
      const [refund, remove] = this.has('swapped labels') ? ['Delete', 'Refund'] : ['Refund', 'Delete']
      const buttons = this.#moved('moved buttons', [
        this.#button(refund, 'refund', name),
        this.#button(remove, 'delete', name),
      ])
      const cells = [
        `#${1_040 + index + this.#redesign.seed}`,
        name,
        `$${12 + index}.50`,
        index % 2 ? 'Paid' : 'Open',
        buttons,
      ]
      return `<${row} class="${this.#class('order')}">${inColumns(cells, cell)}</${row}>`
    })
    const head = `<thead><tr>${inColumns(['Order', 'Customer', 'Total', 'State', 'Actions'], 'th')}</thead>`
    const body = this.#moved('moved rows', rows)
    return this.has('cards for the table') ? body : `<table>${head}<tbody>${body}</table>`
  }

  addresses(): string {
    const sections = this.#records(ADDRESSES, ADDRESS, 'of the old shop').map((title) => {
      const [save, clear] = this.has('swapped labels') ? ['Clear', 'Save'] : ['Save', 'Clear']
      const buttons = this.#moved('moved buttons', [
        this.#saving(save, 'save', title),
        this.#button(clear, 'clear', title),
      ])
      const fields =
        this.#field('Street', 'street', 'input') + this.#field('Use by default', 'default', 'input type="checkbox"')
      return `<section class="${this.#class('address')}">${this.#wrapped(`<h2>${title}</h2>${fields}${buttons}`)}</section>`
    })
    return this.#page('Addresses', this.#moved('moved sections', sections))
  }

  #records(all: string[], meant: string, longer: string): string[] {
    const isReplaced = this.has('a missing record beside a longer name')
    return [
      ...(isReplaced || this.has('a row with a longer name') ? [`${meant} ${longer}`] : []),
      ...all.filter((name) => name !== meant || !(isReplaced || this.has('a missing record'))),
      ...(this.has('a twin') ? [meant] : []),
    ]
  }

  #page(title: string, main: string): string {
    const banner = this.has('a banner')
      ? '<aside>Our refund rules have changed. <a href="/rules">Read them</a></aside>'
      : ''
    const style = this.has('capitals') ? '<style>button, th { text-transform: uppercase }</style>' : ''
    const parts = `${banner}<h1>${title}</h1><p role="status" data-js="status"></p>${this.#wrapped(main)}`
    return `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><title>${title}</title>${style}${parts}<script>${SCRIPT}</script>`
  }

  #class(name: string): string {
    return this.has('new classes') ? `css-${(this.#redesign.seed * 7_919 + name.length).toString(36)}` : name
  }

  #wrapped(html: string): string {
    const depth = this.has('wrappers') ? 1 + (this.#redesign.seed % 3) : 0
    return '<div>'.repeat(depth) + html + '</div>'.repeat(depth)
  }

  #moved(change: Change, parts: string[]): string {
    return (this.has(change) ? shuffled(parts, this.#redesign.seed) : parts).join('')
  }

  #field(label: string, mark: string, tag: string, rest: string = ''): string {
    const id = this.has('new IDs') ? `:r${this.#redesign.seed}${this.#count++}:` : `${mark}-${this.#count++}`
    const field = `<${tag} id="${id}" class="${this.#class('field')}" data-js="${mark}"`
    return this.#wrapped(
      this.has('labels as attributes')
        ? `${field} aria-label="${label}">${rest}`
        : `<label for="${id}">${label}</label>${field}>${rest}`,
    )
  }

  #saving(label: string, mark: string, record?: string): string {
    return this.#button(label, mark, record, this.has('a button that does nothing') ? 'nothing' : mark)
  }

  #button(label: string, mark: string, record: string = '', handler: string = mark): string {
    const testId = this.has('no test IDs') ? '' : ` data-testid="${mark}"`
    const icon = this.has('icons')
      ? '<svg aria-hidden="true" width="9" height="9"><circle cx="4" cy="4" r="4"/></svg> '
      : ''
    const button = `<button class="${this.#class(mark)}" data-js="${handler}" data-record="${record}"${testId}>`
    return this.#wrapped(`${button}${icon}${icon ? `<span>${label}</span>` : label}</button>`)
  }
}
