import type { Flow } from '../format.ts'
import { variableFor } from '../inputs.ts'
import { actionOf } from './actions.ts'
import { checksOf } from './checks.ts'
import { inputKey, literal } from './expressions.ts'
import { helpersFor } from './helpers.ts'

function pageName(tab: number = 1): string {
  return tab === 1 ? 'page' : `page${tab}`
}

/** `leftOut` are the numbers of the steps at which the test throws, since they could not be written. */
export function playwrightTestOf(
  { name, inputs = {}, steps }: Flow,
  fileName: string,
): { code: string; leftOut: number[] } {
  const leftOut: number[] = []
  const declared = new Set(['page'])
  const blocks = steps.map((step, index) => {
    const [page, number] = [pageName(step.tab), index + 1]
    const lines = declared.has(page) ? [] : [`const ${page} = await page.context().newPage()`]
    declared.add(page)
    const action = actionOf(step, page)
    if (!action) leftOut.push(number)
    const checks = (step.expect ?? []).map((wanted, at) =>
      checksOf(
        wanted,
        step,
        page,
        `${'dialog' in wanted ? 'question' : 'response'}${number}${at > 0 ? `_${at + 1}` : ''}`,
      ),
    )
    if (step.dialog === 'accept' && !step.expect?.some((wanted) => 'dialog' in wanted))
      lines.push(`${page}.once('dialog', (dialog) => dialog.accept())`)
    const popup = step.opens && !declared.has(pageName(step.opens)) ? pageName(step.opens) : undefined
    if (popup) declared.add(popup)
    return [
      ...lines,
      ...checks.flatMap(({ before }) => before ?? []),
      ...(popup ? [`const popup${number} = ${page}.waitForEvent('popup')`] : []),
      ...(action ?? [`throw new Error(${literal(`Step ${number} (${step.tool}) has to be written by hand.`)})`]),
      ...(popup ? [`const ${popup} = await popup${number}`] : []),
      ...checks.flatMap(({ after }) => after ?? []),
    ]
  })
  const values = Object.entries(inputs).map(([own, input]) => {
    const variable = literal(variableFor(own))
    return `    ${inputKey(own)}: ${input.default === undefined ? `secret(${variable})` : `process.env[${variable}] ?? ${literal(input.default)}`},`
  })
  const body = [
    values.length > 0 ? ['  const inputs = {', ...values, '  }'].join('\n') : '',
    ...blocks.map((lines) => lines.map((line) => `  ${line}`).join('\n')),
  ]
  const test = `test(${literal(name ?? fileName)}, async ({ page }) => {\n${body.filter(Boolean).join('\n\n')}\n})`
  const imports = [
    ...(test.includes('pathToFileURL(') ? ["import { pathToFileURL } from 'node:url'"] : []),
    "import { expect, test } from '@playwright/test'",
  ]
  return { code: `${[imports.join('\n'), test, ...helpersFor(test)].join('\n\n')}\n`, leftOut }
}
