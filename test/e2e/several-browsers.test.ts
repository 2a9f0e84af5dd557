import { Agent, browserTest, expect } from '../support/index.ts'
import { Panel } from '../support/panel.ts'

const test = browserTest()

test('two profiles work at once, under names that last and that the panel changes', async ({
  home,
  chromium,
  user,
  site,
  newAgent,
  onTestFinished,
}) => {
  const early = await newAgent()
  home.prepareLaunch()
  const undecided = await Agent.start(home)
  onTestFinished(() => Promise.all([undecided.close(), home.run('launch', '--stop')]))
  const launched = await newAgent({ args: ['--launch'] })
  const names = async () => {
    const { error } = await undecided.call('list_tabs')
    expect(error.code).toBe('AMBIGUOUS_BROWSER')
    return /connected: (.*?)\. /.exec(error.message)[1].split(', ')
  }
  const [first] = await names()
  expect(await names()).toEqual([expect.stringMatching(/^[a-z-]+-[\da-f]{4}$/), 'launch'])

  // Each profile has cookies of its own, which tell where a page was opened.
  const mark = (name) => site.page(`<script>document.cookie = 'profile=${name}; max-age=3600'</script>`)
  await Promise.all([early.open(mark('own')), launched.open(mark('launched'))])
  const profileOf = async (...flags) => {
    const url = site.page('<p id="at"></p><script>at.innerText = document.cookie</script>')
    const { stdout } = await home.run('open', url, '--observe', '#at', '--json', ...flags)
    const { observed, error } = JSON.parse(stdout)
    return observed?.text ?? error.code
  }
  expect(await profileOf('--browser', first)).toBe('profile=own')
  expect(await profileOf('--browser', 'launch', '--conversation', 'other')).toBe('profile=launched')
  expect(await profileOf('--conversation', 'other')).toBe('profile=launched')
  expect(await profileOf('--launch')).toBe('INVALID_ARGUMENT')

  expect((await home.run('end', 'other')).stdout).toMatch(/has ended/)
  expect(await home.run('end', 'other')).toMatchObject({ code: 0, stdout: expect.stringMatching(/no such/) })

  const panel = new Panel(await user.openPanel())
  await panel.press('Settings')
  await panel.shows(`--browser ${first}`)
  await panel.enter('Browser name', 'Launch')
  await panel.shows('Another browser is called "launch"')
  await panel.enter('Browser name', '$(work)')
  await panel.shows('A name has up to 40')
  await panel.enter('Browser name', ' My Work ')
  await panel.shows('--browser my-work')
  expect(await names()).toEqual(['launch', 'my-work'])
  expect(await profileOf('--browser', 'My Work')).toBe('profile=own')

  await Promise.all([user.tidyUp(), home.run('launch', '--stop')])
  await chromium.restart()
  await early.connected()
  expect(await profileOf('--browser', 'my-work')).toBe('profile=own')
})
