import { FORM_FIELDS } from '../pages.ts'

export const OUTCOME_SCRIPT: string = "document.getElementById('out').textContent"

export const ROWS_SCRIPT: string =
  "[...document.querySelectorAll('tr')].map((row) => [...row.cells].map((cell) => cell.textContent))"

/** The whole form task as page script, whose events are not trusted. */
export const FORM_SCRIPT: string = `(() => {
  for (const { id, value } of ${JSON.stringify(FORM_FIELDS)}) {
    const field = document.getElementById(id)
    field.value = value
    field.dispatchEvent(new Event('input', { bubbles: true }))
  }
  document.getElementById('send').click()
  return ${OUTCOME_SCRIPT}
})()`
