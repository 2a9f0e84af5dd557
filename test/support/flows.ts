import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { Desk } from '../../bench/flows/desk.ts'
import type { Home } from './home.ts'

export async function startDesk() {
  const desk = await Desk.start()
  onTestFinished(() => desk.close())
  return desk
}

/** Writes a flow by hand, and gives its path. */
export async function writeFlow(home: Home, steps: object[], inputs?: object, path = 'own.flow.json') {
  await writeFile(join(home.project, path), JSON.stringify({ version: 1, inputs, steps }, null, 1))
  return path
}

export function flowText(home: Home, path: string) {
  return readFile(join(home.project, path), 'utf8')
}

/** A form whose every sending is a request to /orders, with the customer's name as its body. */
export const ORDER_FORM = `<label>Customer <input></label>
<button onclick="fetch('/orders', { method: 'POST', body: document.querySelector('input').value }).then(({ ok }) => out.textContent = ok ? 'Order placed' : 'Failed')">Order</button>
<p id="out" role="status"></p>`

export function orderSteps(url: string) {
  return [
    { tool: 'open', url },
    { tool: 'fill', target: { role: 'textbox', name: 'Customer' }, value: '{{customer}}' },
    { tool: 'click', target: { role: 'button', name: 'Order' }, expect: [{ message: 'Order placed' }] },
  ]
}
