/** The data of a made-up tea shop, with which every app is seeded. It is the same in every run. */

/** Of every account. It opens nothing but a throwaway copy on loopback. */
export const PASSWORD = 'Kettle-4-field-run'

const GOODS = ['Assam', 'Sencha', 'Rooibos', 'Oolong', 'Matcha', 'Darjeeling', 'Chamomile', 'Jasmine', 'Ceylon', 'Mint']
const TOWNS = ['Lisbon', 'Oslo', 'Turin', 'Ghent', 'Porto', 'Malmö', 'Kraków', 'Lyon', 'Leeds', 'Graz', 'Cork']
const MATTERS = ['Late delivery', 'Wrong label', 'Price change', 'Damaged box', 'Low stock', 'New supplier', 'Refund']

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index))
}

export function nth<Item>(items: readonly Item[], index: number): Item {
  return items[index % items.length] as Item
}

/** The first 770 all differ. */
export function subject(index: number): string {
  return `${nth(MATTERS, index)}: ${nth(GOODS, index)} for ${nth(TOWNS, index)}`
}

export function indexOf(title: string): number {
  return times(770, subject).indexOf(title)
}

export function paragraph(index: number): string {
  const order = `Order ${4_100 + index} of ${nth(GOODS, index)} left for ${nth(TOWNS, index)}`
  return `${order} with ${3 + (index % 17)} boxes. The carrier expects to deliver it within ${2 + (index % 5)} days.`
}

export type Order = { id: number; tea: string; town: string; boxes: number; total: string }

export const ORDERS: Order[] = times(350, (index) => ({
  id: 4_100 + index,
  tea: nth(GOODS, index),
  town: nth(TOWNS, index),
  boxes: 3 + (index % 17),
  total: (18 + ((index * 731) % 9_000) / 100).toFixed(2),
}))

export const ORDERS_CSV: string = `id,tea,town,boxes,total\n${ORDERS.map((one) => `${Object.values(one).join(',')}\n`).join('')}`

/** The one line of each long program that has the word "provisional" is far below what an editor first draws. */
function remark(zone: number): string {
  return `The ${zone === 38 ? 'provisional' : 'agreed'} rate for zone ${zone}, around ${nth(TOWNS, zone)}.`
}

/** 400 lines. */
export const LONG_PYTHON: string = times(
  50,
  (zone) => `def rate_${zone}(weight):
    """${remark(zone)}"""
    base = ${4 + (zone % 9)}.5
    if weight > ${10 + zone}:
        return base + weight * 0.${20 + zone}
    return base

# End of zone ${zone}.
`,
).join('')

/** 400 lines. */
export const LONG_JAVASCRIPT: string = times(
  50,
  (zone) => `// ${remark(zone)}
function rate${zone}(weight) {
    const base = ${4 + (zone % 9)}.5;
    if (weight > ${10 + zone}) {
        return base + weight * 0.${20 + zone};
    }
    return base;
}
`,
).join('')
