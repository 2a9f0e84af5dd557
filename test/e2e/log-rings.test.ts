import { browserTest, expect } from '../support/index.ts'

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
