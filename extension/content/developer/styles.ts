import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { boxOf, styleOf } from '../dom/dom.ts'
import { findAll } from '../locate/locate.ts'
import type { DeveloperContext } from './context.ts'
import { hidingOf } from './hiding.ts'

const SIDE = /^(?:(margin|padding|border)-)?(top|bottom|left|right)(-(?:width|style|color))?$/
const SIZE = /^((?:min|max)-)?(width|height)$/

/** The logical property that sets the same thing, in horizontal writing. */
function logicalName(name: string, isRightToLeft: boolean): string[] {
  const [, limit = '', size] = SIZE.exec(name) ?? []
  if (size) return [`${limit}${size === 'width' ? 'inline' : 'block'}-size`]
  const [, box = 'inset', side, part = ''] = SIDE.exec(name) ?? []
  if (!side) return []
  const isStart = side === 'top' || side === (isRightToLeft ? 'right' : 'left')
  return [`${box}-${/top|bottom/.test(side) ? 'block' : 'inline'}-${isStart ? 'start' : 'end'}${part}`]
}

function longhandsOf(page: DeveloperContext, property: string, element: Element): string[][] {
  const { style } = document.createElementNS('http://www.w3.org/1999/xhtml', 'div')
  style.setProperty(property, 'inherit')
  if (style.length === 0) {
    const message = `${page.redactor.quote(property)} is not a CSS property. Give names such as color, margin or --brand.`
    throw new ToolError('INVALID_ARGUMENT', message)
  }
  return [...style].map((name) => [name, ...logicalName(name, styleOf(element).direction === 'rtl')])
}

function animatedProperties(element: Element): string[] {
  const keyframes = Element.prototype.getAnimations
    .call(element)
    .flatMap(({ effect }) => (effect instanceof KeyframeEffect ? effect.getKeyframes() : []))
  return keyframes.flatMap(Object.keys).map((name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`))
}

export function styles(
  page: DeveloperContext,
  { selector, properties, key }: PageParams<'styles'>,
): PageAnswer<'styles'> {
  const [element] = findAll(page, selector, 'read')
  if (!element) return null
  const { x, y, width, height } = boxOf(element)
  const round = (px: number): number => Math.round(px * 100) / 100
  const animated = animatedProperties(element)
  const values = properties.map((property) => {
    const longhands = longhandsOf(page, property, element)
    const value = page.redactor.clip(styleOf(element).getPropertyValue(property), LIMITS.messageChars)
    return { property, value, longhands, isAnimated: longhands.flat().some((name) => animated.includes(name)) }
  })
  const hiding = hidingOf(page, element)
  page.styled = { key, elements: [element, hiding?.element ?? element] }
  return {
    box: { x: round(x), y: round(y), width: round(width), height: round(height) },
    values,
    hiding: hiding && { text: hiding.text, property: hiding.property },
  }
}
