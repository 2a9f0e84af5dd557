// The pages that every contender works on. Each one counts only trusted events, unless its address says otherwise.

export const FORM_FIELDS: { id: string; label: string; value: string }[] = [
  { id: 'name', label: 'Name', value: 'Ada' },
  { id: 'email', label: 'Email', value: 'ada@example.com' },
  { id: 'street', label: 'Street', value: '12 Mill Lane' },
  { id: 'city', label: 'City', value: 'Leeds' },
  { id: 'postcode', label: 'Postcode', value: 'LS1 4AP' },
]
/** What the form says once all five values have arrived. */
export const FORM_OUTCOME: string = `Sent ${FORM_FIELDS.reduce((sum, { value }) => sum + value.length, 0)} characters`
/** Far below the first screen of either table. */
export const WANTED_ROW: string = 'INV-01777'
export const PLAIN_ROWS: number = 10_000
export const FETCH_MS: number = 300
export const SUBRESOURCES: number = 200

const STYLE = 'body{font:16px sans-serif;margin:2rem}label{display:block;margin:.5rem 0}td,th{padding:.2rem .8rem}'
const WORDS = 'file stream buffer path handle callback option mode flag offset length error promise signal'.split(' ')
const STATES = ['Paid', 'Open', 'Late']

function page(title: string, body: string): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><link rel="icon" href="data:,">
<style>${STYLE}</style><h1>${title}</h1>${body}</html>`
}

function times(count: number, each: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => each(index)).join('\n')
}

export function counterPage(): string {
  return page(
    'Counter',
    `<button id="add">Add</button> <button id="save">Save</button> <p id="out">Count 0.</p>
<script>
let count = 0
const show = () => { out.textContent = 'Count ' + ++count + '.' }
add.onclick = (event) => event.isTrusted && show()
save.onclick = (event) => event.isTrusted && fetch('/slow', { method: 'POST' }).then((r) => r.text()).then(show)
</script>`,
  )
}

export function formPage(): string {
  const fields = FORM_FIELDS.map(({ id, label }) => `<label>${label} <input id="${id}" name="${id}"></label>`)
  return page(
    'Delivery',
    `<form>${fields.join('')}<button id="send">Send</button></form><p id="out">Not sent</p>
<script>
const model = {}
document.forms[0].oninput = ({ target }) => { model[target.id] = target.value }
document.forms[0].onsubmit = (event) => {
  event.preventDefault()
  out.textContent = 'Sent ' + Object.values(model).join('').length + ' characters'
}
</script>`,
  )
}

function invoiceCells(index: number): string {
  return (
    `<td>INV-${String(index).padStart(5, '0')}</td><td>Customer ${(index * 37) % 991}</td>` +
    `<td>${STATES[index % 3]}</td><td>${(index * 7919) % 10_000}.00</td>`
  )
}

/** A table with no controls. With `first` it is one page of a list that never ends. */
export function plainPage(rows: number, first?: number): string {
  const body = times(rows, (index) => `<tr>${invoiceCells((first ?? 0) + index)}</tr>`)
  const next = first === undefined ? '' : `<a href="?first=${first + rows}">Next</a>`
  return page(
    'Invoices',
    `<table><thead><tr><th>Invoice<th>Customer<th>State<th>Total</thead><tbody>${body}</tbody></table>${next}`,
  )
}

export function tablePage(rows: number): string {
  const row = (index: number): string => `<tr>${invoiceCells(index)}<td><button id="pay${index}">Pay</button></td></tr>`
  return page(
    'Invoices',
    `<p id="out">Count 0.</p><table><thead><tr><th>Invoice<th>Customer<th>State<th>Total<th>Action</thead>
<tbody>${times(rows, row)}</tbody></table>
<script>
let count = 0
for (const button of document.querySelectorAll('button'))
  button.addEventListener('click', (event) => { if (event.isTrusted) out.textContent = 'Count ' + ++count + '.' })
</script>`,
  )
}

/** About 660 kB in the shape of an API reference: a long table of contents, then sections of prose, lists and code. */
export function manualPage(): string {
  const sections = 493
  const word = (seed: number): string => WORDS[(seed * 7 + (seed >> 2)) % WORDS.length] ?? ''
  const prose = (seed: number): string =>
    times(4, (part) => `The ${word(seed + part)} of a <code>${word(seed * 3 + part)}</code> is read once, in order.`)
  const code = (seed: number): string =>
    times(3, (line) => `<span class="k">await</span> <span class="f">${word(seed + line)}</span>(<span>${line}</span>)`)
  const section = (index: number): string => `<section><h2 id="s${index}">${word(index)}.method${index}()
<a href="#s${index}">#</a></h2><details><summary>History</summary><p>${prose(index)}</p></details>
<ul>${times(3, (at) => `<li><code>${word(index + at)}</code> <a href="#s${(index + at) % sections}">&lt;${word(at)}&gt;</a></li>`)}</ul>
<p>${prose(index + 1)}</p><p>${prose(index + 2)}</p><pre><code>${code(index)}</code></pre></section>`
  const contents = times(sections, (index) => `<li><a href="#s${index}">${word(index)}.method${index}()</a></li>`)
  return page('Reference', `<nav><ul>${contents}</ul></nav><main>${times(sections, section)}</main>`)
}

/** Tells the server how long it took to load, by its own clock. */
export function heavyPage(): string {
  const resource = (index: number): string =>
    index % 2
      ? `<img src="/asset/${index}.svg" alt="" width="8" height="8">`
      : `<script src="/asset/${index}.js"></script>`
  return page(
    'Gallery',
    `${times(SUBRESOURCES, resource)}
<script>onload = () => fetch('/loaded?ms=' + performance.now())</script>`,
  )
}

export function floodPage(): string {
  return page(
    'Flood',
    '<script>let n = 0; setInterval(() => { for (let i = 0; i < 100; i++) console.log("line", n++) }, 10)</script>',
  )
}

/** Four elements an entry. */
export function nodesPage(elements: number): string {
  return page(
    'Entries',
    times(
      elements / 4,
      (index) => `<p><b>Entry ${index}</b> <i>${WORDS[index % WORDS.length]}</i> <a href="#${index}">Open</a></p>`,
    ),
  )
}
