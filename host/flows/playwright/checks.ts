import { type FileExpectation, type FileStep, fileTargetSchema } from '../format.ts'
import { hasWildcard, literal, matcherOf, regExpOf, textOf } from './expressions.ts'
import { byText, locatorOf } from './locators.ts'

/** What must be set up `before` the action, and what is checked `after` it. */
export function checksOf(
  wanted: FileExpectation,
  step: FileStep,
  page: string,
  name: string,
): { before?: string; after?: string } {
  const shown = (locator: string, hidden?: boolean): string =>
    hidden
      ? `await expect(${locator}.filter({ visible: true })).toHaveCount(0)`
      : `await expect(${locator}.filter({ visible: true }).first()).toBeVisible()`
  const frame = fileTargetSchema.safeParse(step.target).data?.frame
  if ('message' in wanted)
    return {
      after: frame
        ? `await expect.poll(() => isShown(${page}, ${regExpOf(wanted.message)})).toBe(true)`
        : shown(`${page}.${byText(wanted.message)}`),
    }
  if ('text' in wanted)
    return {
      after: shown(
        `${page}.getByText(${hasWildcard(wanted.text) ? regExpOf(`{{*}}${wanted.text}{{*}}`) : textOf(wanted.text)})`,
        wanted.hidden,
      ),
    }
  if ('url' in wanted)
    return {
      after: `await expect(${page}).toHaveURL((url) => ${regExpOf(wanted.url)}.test(${wanted.url.startsWith('/') ? '' : 'url.hostname + '}pathOf(url)))`,
    }
  if ('urlPart' in wanted)
    return {
      after: `await expect(${page})${wanted.hidden ? '.not' : ''}.toHaveURL(${regExpOf(`{{*}}${wanted.urlPart}{{*}}`)})`,
    }
  if ('dialog' in wanted) {
    const answer =
      step.dialog === 'accept'
        ? `accept(${typeof step.promptText === 'string' ? textOf(step.promptText) : ''})`
        : 'dismiss()'
    return {
      before: `const ${name} = ${page}.waitForEvent('dialog').then((dialog) => dialog.${answer}.then(() => dialog.message()))`,
      after: `expect(await ${name}).toMatch(${regExpOf(wanted.dialog)})`,
    }
  }
  if ('write' in wanted) {
    const [method = '', ...rest] = wanted.write.split(' ')
    const path = rest.join(' ')
    const isIt = `response.request().method() === ${literal(method)} && ${regExpOf(path)}.test(pathOf(response.url()${path.startsWith('/') ? '' : `, ${page}.url()`}))`
    const { status = 200 } = wanted
    return {
      before: `const ${name} = ${page}.waitForResponse((response) => ${isIt})`,
      after: `expect((await ${name}).status()).${status < 400 ? 'toBeLessThan(400)' : `toBe(${status})`}`,
    }
  }
  if ('status' in wanted) {
    const isIt = `response.request().isNavigationRequest() && response.frame() === ${page}.mainFrame() && !response.headers().location`
    return step.tool === 'open_file' || step.tool === 'check'
      ? {}
      : {
          before: `const ${name} = ${page}.waitForResponse((response) => ${isIt})`,
          after: `expect((await ${name}).status()).${wanted.status < 400 ? 'toBeLessThan(400)' : `toBe(${wanted.status})`}`,
        }
  }
  if ('complete' in wanted || 'columns' in wanted) return {}
  const { value, checked, hidden } = wanted
  const element = locatorOf(page, wanted.element)
  if (checked !== undefined) return { after: `await expect(${element})${checked ? '' : '.not'}.toBeChecked()` }
  return {
    after:
      value === undefined || hidden
        ? shown(element, hidden)
        : `await expect(${element}).toHaveValue(${matcherOf(value)})`,
  }
}
