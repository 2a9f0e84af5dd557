import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest()

test('a flood of requests pushes no console line out of logs', async ({ open }) => {
  const tab = await open(`<script>
    console.log('The first line')
    Promise.all(Array.from({ length: 520 }, (_, n) => fetch(location.pathname + '?' + n).then((answer) => answer.text())))
      .then(() => document.write('All loaded'))
  </script>`)
  await tab.ok('wait_for', { text: 'All loaded' })
  expect((await tab.ok('logs', { kind: 'console' })).entries).toMatchObject([{ level: 'log', text: 'The first line' }])
  expect((await tab.ok('logs')).entries.map(({ text }) => text)).toContain('The first line')
})

test("a flood of lines is shut out during another conversation's call, and the gap is told", async ({
  open,
  newAgent,
  site,
}) => {
  const other = await (await newAgent()).open(site.page('Other'))
  const tab = await open(`<button onclick="clearInterval(flood); console.error('After the flood')">Stop</button><script>
    const flood = setInterval(() => { for (let line = 0; line < 600; line++) console.log(line) }, 300)</script>`)
  const gapIn = ({ diagnostics = [] }) => diagnostics.some(({ text }) => text.includes('messages may be missing'))
  await until('a gap', async () => {
    await other.call('wait_for', { text: 'Never', timeoutMs: 400 })
    return gapIn(await tab.ok('inspect'))
  })
  expect((await tab.ok('click', { selector: 'button' })).diagnostics).toContainEqual({
    level: 'error',
    text: expect.stringContaining('After the flood'),
  })
})
