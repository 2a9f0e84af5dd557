import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const PASSWORD = 'left-by-another-test'

// In any order, the second of these runs on the browser and in the `tabreins mcp` of the first.
test.for([1, 2])('a test finds nothing that another has left (%i)', async (_run, { agent, home, open, site, user }) => {
  expect([await agent.tabs(), await user.urls(), await user.groups()]).toEqual([[], ['about:blank'], []])
  expect([readdirSync(home.project), existsSync(join(home.path, 'config.json'))]).toEqual([[], false])

  const tab = await open(`<p>${PASSWORD}</p><input type="password">
    <script>saw([document.cookie, localStorage.length]); document.cookie = localStorage.left = 'left=1'</script>`)

  expect(tab.opened.page).toMatchObject({ text: expect.stringContaining(PASSWORD), controls: [{ ref: 'e1' }] })
  expect(await site.seen()).toEqual([['', 0]])
  await tab.ok('fill', { selector: 'input', value: PASSWORD })
  await home.writeConfig({ popups: 'allow' })
  writeFileSync(join(home.project, 'left.txt'), '')
})
