import { parseChord } from '../../../protocol/keys.ts'
import { MODIFIERS } from '../../../protocol/tools/fields.ts'
import { type FileStep, fileTargetSchema } from '../format.ts'
import { variableFor } from '../inputs.ts'
import { addressOf, literal, regExpOf, textOf } from './expressions.ts'
import { locatorOf } from './locators.ts'

const KEY_NAMES: Record<string, string> = { ctrl: 'Control', shift: 'Shift', alt: 'Alt', meta: 'Meta' }

function options(fields: Record<string, string | number | undefined | false>): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== false)
  return given.length > 0 ? `{ ${given.map(([name, value]) => `${name}: ${value}`).join(', ')} }` : ''
}

function list(values: unknown): string {
  return `[${[values]
    .flat()
    .map((value) => textOf(String(value)))
    .join(', ')}]`
}

function elementOf(page: string, value: unknown): string | undefined {
  if (typeof value === 'string') return `${page}.locator(${textOf(value)})`
  const target = fileTargetSchema.safeParse(value).data
  return target && locatorOf(page, target)
}

/** The statements that do a step. Undefined if Playwright has nothing like it. */
export function actionOf(step: FileStep, page: string): string[] | undefined {
  const { tool, value, secret, count = 1, url } = step
  const element = elementOf(page, step.target ?? step.selector)
  const role = fileTargetSchema.safeParse(step.target).data?.role ?? ''
  const modifiers = MODIFIERS.filter((name) => [step.modifiers].flat().includes(name))
  const delay = Number(step.holdMs) || undefined
  const one = (statement: string): string[] => [
    Number(count) > 1 ? `for (let time = 0; time < ${Number(count)}; time++) await ${statement}` : `await ${statement}`,
  ]
  const text = textOf(String(value ?? ''))
  switch (tool) {
    case 'check':
      return []
    case 'open':
    case 'open_server':
      return one(
        `${page}.goto(${addressOf(/^(\w+:\/\/|\{\{)/.test(String(url)) ? String(url) : `${/^(localhost|[\d.]+|[^./]+)(:|\/|$)/.test(String(url)) ? 'http' : 'https'}://${url}`)})`,
      )
    case 'open_file':
      return one(`${page}.goto(pathToFileURL(${textOf(String(step.path))}).href)`)
    case 'reload':
      return one(`${page}.reload()`)
    case 'go':
      return one(`${page}.${step.to === 'back' ? 'goBack' : 'goForward'}()`)
    case 'close_tab':
      return one(`${page}.close()`)
    case 'click': {
      const keys = modifiers.length > 0 && list(modifiers.map((name) => KEY_NAMES[name]))
      return one(
        `${element}.${step.double ? 'dblclick' : 'click'}(${options({ button: typeof step.button === 'string' && literal(step.button), modifiers: keys, delay })})`,
      )
    }
    case 'hover':
      return one(`${element}.hover()`)
    case 'fill':
      if (typeof secret === 'string')
        return one(`${element}.fill(secret(${literal(variableFor(secret.replace(/[^\p{L}\p{N}]/gu, '_')))}))`)
      if (!/^(checkbox|radio|switch|menuitem\w+)$/.test(role)) return one(`${element}.fill(${text})`)
      return one(
        `${element}.${value === 'true' || value === true ? 'check()' : value === 'false' || value === false ? 'uncheck()' : `setChecked(${text} === 'true')`}`,
      )
    case 'type':
      return one(`${element ? `${element}.pressSequentially` : `${page}.keyboard.type`}(${textOf(String(step.text))})`)
    case 'press_key': {
      const key = String(step.key).includes('{{')
        ? String(step.key)
        : (parseChord([String(step.key)], []).at(-1)?.key ?? '')
      const chord = [
        ...modifiers.map((name) => KEY_NAMES[name]),
        ...[step.with ?? []].flat(),
        key === ' ' ? 'Space' : key,
      ].join('+')
      return one(
        `${element ?? `${page}.keyboard`}.press(${[textOf(chord), options({ delay })].filter(Boolean).join(', ')})`,
      )
    }
    case 'select':
      return one(`choose(${element}, ${list(step.values ?? value)})`)
    case 'upload':
      return role === 'file'
        ? one(`${element}.setInputFiles(${list(step.paths)})`)
        : [
            `await Promise.all([${page}.waitForEvent('filechooser').then((chooser) => chooser.setFiles(${list(step.paths)})), ${element}.click()])`,
          ]
    case 'drag':
      return step.to && !step.deltaX && !step.deltaY
        ? one(`${element}.dragTo(${elementOf(page, step.to)}, { steps: 8 })`)
        : undefined
    case 'scroll':
      if (step.deltaX === undefined && step.deltaY === undefined) return one(`${element}.scrollIntoViewIfNeeded()`)
      return [
        ...(element ? one(`${element}.hover()`) : []),
        ...one(`${page}.mouse.wheel(${Number(step.deltaX ?? 0)}, ${Number(step.deltaY ?? 0)})`),
      ]
    case 'download': {
      const path =
        typeof step.saveAs === 'string' && !step.saveAs.endsWith('/')
          ? textOf(step.saveAs)
          : `test.info().outputPath(file.suggestedFilename())`
      return element
        ? [
            `await Promise.all([${page}.waitForEvent('download').then((file) => file.saveAs(${path})), ${element}.click()])`,
          ]
        : undefined
    }
    case 'screenshot':
      return String(step.saveAs).endsWith('.pdf')
        ? one(`${page}.pdf({ path: ${textOf(String(step.saveAs))} })`)
        : one(
            `${element ?? page}.screenshot(${options({ path: textOf(String(step.saveAs)), fullPage: Boolean(step.fullPage) && 'true' })})`,
          )
    case 'mock': {
      if (typeof url !== 'string' || step.delayMs || step.method) return undefined
      const answer = step.fail
        ? 'route.abort()'
        : `route.fulfill(${options({ status: Number(step.status ?? 200), contentType: "'application/json'", body: textOf(typeof step.body === 'string' ? step.body : (JSON.stringify(step.body) ?? '')) })})`
      return one(
        `${page}.route(${regExpOf(`{{*}}${url.replace(/(?<!\{\{)\*+/g, '{{*}}')}{{*}}`)}, (route) => ${answer})`,
      )
    }
    case 'resize': {
      const { width, height, device, locale, timeZone, network, media, colorScheme } = step
      if (device || locale || timeZone || network === 'slow' || Boolean(width) !== Boolean(height)) return undefined
      const looks = options({
        media: typeof media === 'string' && literal(media),
        colorScheme: typeof colorScheme === 'string' && literal(colorScheme),
      })
      const statements = [
        width && `${page}.setViewportSize({ width: ${Number(width)}, height: ${Number(height)} })`,
        looks && `${page}.emulateMedia(${looks})`,
        network && `${page}.context().setOffline(${network === 'offline'})`,
      ]
      return statements.some(Boolean)
        ? statements.filter(Boolean).flatMap((statement) => one(`${statement}`))
        : undefined
    }
    default:
      return undefined
  }
}
