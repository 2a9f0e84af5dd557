import { type Action, FIRST_CHARACTER } from './plan.ts'

/** What a page saw, by its own clock. `tab` is from its address, and `load` tells its reloads apart. */
export type Sighting = { tab: string; load: string } & (
  | { what: 'key' | 'button' | 'value'; number: number; at: number }
  | { what: 'key up' | 'button up' }
  | { what: 'roll call' }
)

/** Every tab shows the same page, so an action in the wrong tab would find its target there. */
export function chaosPage(actions: Action[]) {
  const buttons = JSON.stringify(actions).match(/(?<=#)b\d+/g)
  return `<style>button { width: 14px; height: 14px; padding: 0; float: left }</style>
  <p><input id="filled"> <input id="typed" maxlength="0"> <b id="roll" onmouseover="note('roll call')">Roll call</b></p>
  ${buttons.map((id) => `<button id="${id}"></button>`).join('')}
  <script>
    const place = { tab: location.search.slice(1), load: crypto.randomUUID() }
    const note = (what, number) => saw({ ...place, what, number, at: Date.now() })
    onkeydown = ({ key, repeat }) => void (repeat || note('key', key.codePointAt(0) - ${FIRST_CHARACTER}))
    onkeyup = () => note('key up')
    onmousedown = ({ target }) => note('button', Number(target.id.slice(1)))
    onmouseup = () => note('button up')
    filled.oninput = () => note('value', Number(filled.value))
  </script>`
}
