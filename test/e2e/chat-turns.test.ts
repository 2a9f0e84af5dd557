import { randomUUID } from 'node:crypto'
import { mkdir, utimes, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { chatTest } from '../support/chat.ts'
import { expect, until } from '../support/index.ts'
import { Model } from '../support/model.ts'
import { texts } from '../support/panel-checks.ts'

const test = chatTest()

test('an answer shows as written, with Copy, its time and its tokens', async ({ chatAt, model }) => {
  const chat = await chatAt()
  const text = 'It takes 3~5 days, or 10~14, not ~~20~~.\n\n```rust\nlet a = vec![1];\n```'
  model.script({ calls: [['list_tabs']] }, text)
  await chat.send('How long?')
  await chat.ends('3~5 days, or 10~14, not 20.')
  expect(await texts(chat.page, '.markdown del')()).toEqual(['20'])
  expect(await texts(chat.page, '.totals')()).toEqual([
    expect.stringMatching(/^\d+ s · 2,000 tokens in \(900 cached\), 40 out$/),
  ])

  for (const [name, copied] of [
    ['Copy code', 'let a = vec![1];'],
    ['Copy answer', text],
  ]) {
    await chat.press(name)
    await chat.page.waitForSelector(`[aria-label="${name}"]`, { hidden: true })
    await chat.page.click('textarea')
    await chat.page.keyboard.down('Control')
    for (const key of 'av') await chat.page.keyboard.press(key)
    await chat.page.keyboard.up('Control')
    await expect.poll(chat.draft).toBe(copied)
  }
})

test('a running turn has a clock, and one that the host does not live to end is marked as broken off', async ({
  chatAt,
  chromium,
  model,
}) => {
  const chat = await chatAt()
  model.script({ text: 'You owe 1', end: 'hang' }, 'You owe 100')
  await chat.send('What do I owe?')
  await chat.shows('You owe 1')
  await expect.poll(texts(chat.page, '[role=timer]')).toEqual([expect.stringMatching(/^[1-9]\d* s$/)])
  await chromium.killHost()
  await chat.ends('This answer broke off')
  await chat.press('Retry')
  await chat.ends('You owe 100')
  expect(model.requests[1].text).toMatch(/You owe 1\n.*unfinished/)
  expect((await chat.text()).match(/broke off/g)).toHaveLength(1)
})

test('a chat keeps its agent and its name, and its answers say whose they are', async ({ chatAt, home, model }) => {
  const other = await Model.start()
  onTestFinished(() => other.close())
  await home.writeConfig({ agents: { local: model.settings(), hosted: other.settings() } })
  model.script('Noted.', 'Still me.')
  other.script('Hosted here.', 'Taking over.')
  const chat = await chatAt()
  await chat.send('Something private')
  await chat.ends('Noted.')
  await chat.shows('Something private\n')
  await chat.press('Rename')
  await chat.enter('Name', 'Taxes')
  await chat.press('End')
  await chat.press('Dismiss')

  await chat.press('New conversation')
  await chat.shows('Say what to do')
  await chat.page.select('[aria-label=Agent]', 'hosted')
  await chat.send('Something public')
  await chat.ends('Hosted here.')
  await expect.poll(texts(chat.page, '.switcher button')).toEqual(['Something public'])
  await chat.press('History')
  await chat.press('Taxes')
  await chat.shows('Noted.')
  await chat.send('Go on')
  await chat.ends('Still me.')

  await home.writeConfig({ agents: { hosted: other.settings() } })
  await expect.poll(chat.agent).toBe('Choose an agent')
  await chat.press('Retry')
  await chat.shows("This chat's agent is gone")
  expect(other.requests).toHaveLength(1)
  await chat.page.select('[aria-label=Agent]', 'hosted')
  await chat.press('Retry')
  await chat.ends('Taking over.')
  expect(await texts(chat.page, '.answerer')()).toEqual(['local', 'local', 'hosted'])
})

test('History reaches and searches every chat', async ({ chatAt, home }) => {
  const folder = join(home.path, 'transcripts')
  await mkdir(folder, { recursive: true })
  for (let number = 0; number < 210; number++) {
    const bodies = [
      { kind: 'user', agentId: 'scripted', text: `Chat ${number}` },
      { kind: 'answer', text: number === 0 ? 'The Café heron' : 'Yes' },
    ]
    const file = join(folder, `${randomUUID()}.jsonl`)
    await writeFile(
      file,
      bodies.map((body, at) => JSON.stringify({ version: 1, entry: { id: `${at}`, at, body } })).join('\n'),
    )
    await utimes(file, number, number)
  }
  const chat = await chatAt()
  const titles = async () => (await texts(chat.page, '.stored button')()).filter((title) => title.startsWith('Chat '))
  await chat.press('History')
  for (const listed of [50, 100, 150, 200]) {
    await expect.poll(texts(chat.page, '[aria-label=Transcripts] > li')).toHaveLength(listed)
    await chat.press('Show more')
  }
  await expect.poll(titles).toHaveLength(210)
  await chat.page.type('[type=search]', 'HERON cafe')
  await expect.poll(titles).toEqual(['Chat 0'])
})

test('a long turn that ends unseen sends a notification, and a short one does not', async ({
  chatAt,
  chromium,
  model,
  user,
}) => {
  const chat = await chatAt()
  const notifications = () => user.evaluate(async () => Object.keys(await chrome.notifications.getAll()))
  const badge = () => user.evaluate(() => chrome.action.getBadgeText({}))
  const answerUnseen = async (panel, message, meanwhile) => {
    let answer: (text: string) => void
    const held = new Promise((resolve) => {
      answer = resolve
    })
    model.script(() => held)
    await panel.send(message)
    await expect.poll(badge).not.toBe('')
    await panel.page.close()
    await until(
      'the panel to close',
      async () => !(await chromium.targets()).some(({ url }) => url.includes('/sidepanel/')),
    )
    await meanwhile?.()
    answer('Done')
    await expect.poll(badge).toBe('')
  }
  await answerUnseen(chat, 'Quick')
  expect(await notifications()).toEqual([])

  const letAMinutePass = () => {
    const { now } = Date
    Date.now = () => now() + 60_000
  }
  await answerUnseen(await chatAt(), 'Slow', () => user.evaluate(letAMinutePass))
  await expect.poll(notifications).toHaveLength(1)
})
