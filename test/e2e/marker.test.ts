import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

test('a marker shows where the agent acted, and is in no result, screenshot or comparison', async ({
  open,
  site,
  user,
}) => {
  const tab = await open(`<p id="it" onclick="saw('click')" style="margin: 40px">Target</p><script>
    new MutationObserver(() => saw('mutation')).observe(document, { subtree: true, childList: true, attributes: true })
    onclick = () => {
      const look = () => getComputedStyle(it).outlineStyle === 'solid' ? saw('marked') : requestAnimationFrame(look)
      look()
    }
  </script>`)
  await user.select(tab.url)
  const image = async () => (await tab.reply('screenshot')).content.find(({ type }) => type === 'image').data
  const before = await image()

  const clicked = await tab.ok('click', { selector: '#it' })
  await site.untilSeen('marked')

  expect([clicked.changes, clicked.settled]).toEqual(['', undefined])
  expect(await image()).toBe(before)
  const { token } = (await tab.ok('screenshot')).image
  await tab.ok('hover', { selector: '#it' })
  await tab.ok('point', { token, action: 'click', x: 60, y: 48 })
  expect((await site.seen()).filter((seen) => seen !== 'marked')).toEqual(['click', 'click'])
})
