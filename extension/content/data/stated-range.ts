/** Thousands may be parted by a comma, a point, a space or an apostrophe. */
const NUMBER = String.raw`(\d{1,3}(?:[,.'’ ]\d{3}(?!\d))+|\d+)`
/** "10k", "1.2M" and "100+" are no exact totals. */
const IS_EXACT = String.raw`(?![\d+]|[,.]\d| ?[km]\b)`
const RANGE = new RegExp(
  String.raw`(?:\d ?(?:[-–—]|to|bis|à) ?|showing )${NUMBER} (?:of|von|sur|de) ${NUMBER}${IS_EXACT}`,
  'i',
)

/** Reads words such as "Showing 1 to 25 of 1,234". */
export function rangeIn(text: string): { upTo: number; total: number } | undefined {
  const [upTo, total] = (RANGE.exec(text.replace(/\s+/g, ' ')) ?? [])
    .slice(1)
    .map((digits) => Number(digits.replace(/\D/g, '')))
  return upTo !== undefined && total !== undefined && upTo <= total ? { upTo, total } : undefined
}
