import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { homeAt } from '../../host/shared/home.ts'
import { chatTest, KEY, onThisPage } from '../support/chat.ts'
import { expect, until } from '../support/index.ts'

const SAVE = (name) => `<title>${name}</title><button onclick="saw('${name}')">Save</button>`

const clickSave = onThisPage('click', { selector: 'text=Save' })
const tabIn = (result) => /^tab (\w+)/.exec(result)[1]

async function transcriptsIn(home) {
  const folder = homeAt(home.path).transcripts
  return (await Promise.all((await readdir(folder)).map((name) => readFile(join(folder, name), 'utf8')))).join('\n')
}

const test = chatTest()

test('"this page" stays the tab viewed at Send: after a switch, on Retry, and once it has closed', async ({
  user,
  site,
  model,
  chatAt,
}) => {
  const [other, mine] = [site.page(SAVE('other')), site.page(SAVE('mine'))]
  await user.open(other)
  const chat = await chatAt(mine)
  const { id: otherId } = await user.tab(other)
  model.script({ status: 429, headers: { 'retry-after': '600' } }, { calls: [['list_tabs']] }, clickSave, 'Saved it')
  await chat.page.evaluate(`addEventListener('keydown', ({ key }) => {
    if (key === 'Enter') chrome.tabs.update(${otherId}, { active: true })
  })`)
  await chat.send('Save this page')
  await chat.ends('is limiting requests')
  expect(await user.selectedUrl()).toBe(other)

  await chat.press('Retry')
  await chat.ends('Saved it')
  const [first, retried, listed] = model.requests
  expect(first.last).toContain(mine)
  expect(retried.last).toContain(first.last)
  expect(listed.last).toMatch(new RegExp(`^${first.thisPage} \\(this page\\)[^\\n]*$`))
  expect(await site.seen()).toEqual(['mine'])

  model.script(async (request) => {
    await user.close(mine)
    return clickSave(request)
  }, 'It closed')
  await chat.press('Retry')
  await chat.ends('It closed')
  expect(model.requests.at(-1).last).toMatch(/^(TAB_CLOSED|UNKNOWN_TAB)/)
  expect(await site.seen()).toEqual(['mine'])
})

test('a text-only model gets no capture, and one with vision has the image for one turn', async ({
  site,
  model,
  chatAt,
}) => {
  const chat = await chatAt(site.page('<h1>Chart</h1>'))
  const lookTwice = ({ thisPage: tabId }) => ({ calls: ['screenshot', 'inspect'].map((tool) => [tool, { tabId }]) })
  model.script(onThisPage('screenshot'), 'Cannot see')
  await chat.send('Look')
  await chat.ends('Cannot see')
  expect(model.requests[1].last).toMatch(/^NO_VISION/)
  expect(model.requests[1].images).toEqual([])

  model.capabilities = ['tools', 'vision']
  model.script(lookTwice, { thought: 'Squinting', text: 'It is white' }, 'No more')
  await chat.send('Look')
  await chat.ends('It is white')
  await chat.send('And now?')
  await chat.ends('No more')
  const [withImage, nextTurn] = model.requests.slice(3)
  expect(withImage.messages.slice(-4).map(({ role }) => role)).toEqual(['tool', 'tool', 'assistant', 'user'])
  expect(withImage.images).toEqual([expect.stringMatching(/^data:image\/\w+;base64,.{500}/)])
  expect(nextTurn.images).toEqual([])
  expect(nextTurn.text).toContain('It is white')
  expect(await chat.text()).not.toContain('Listed its tabs')
  expect(await chat.steps()).toEqual([expect.stringMatching(/^Could not/), expect.any(String), expect.any(String)])
})

test('a full context drops a superseded view, and the refs that changes build on are kept', async ({
  site,
  model,
  chatAt,
}) => {
  const rows = Array.from({ length: 400 }, (_, row) => `<p><button>Row ${row}</button> and some words beside it`)
  const long = site.page(`${rows.join('')}<p id="end">The end`)
  const chat = await chatAt(site.page(`<h1>Basket</h1><button onclick="this.after('Added')">Add</button>`))
  const inspect = onThisPage('inspect')
  model.script(inspect, onThisPage('click', { selector: 'text=Add' }), inspect)
  model.script(onThisPage('open', { url: long }), onThisPage('scroll', { selector: '#end' }))
  // With so many views of the end, the superseded ones alone make enough room.
  model.script(...Array(20).fill(inspect), { status: 413 }, 'Seen')
  await chat.send('Add it')
  await chat.ends('Seen')
  const having = (request, text) => model.requests.at(request).results.map((result) => result.includes(text))
  expect(having(2, 'Basket')).toEqual([true, false])
  expect(having(-2, 'Basket').slice(0, 3)).toEqual([true, false, true])
  expect(having(-1, 'Basket').slice(0, 3)).toEqual([false, false, true])
  expect(having(-1, 'Added').slice(0, 3)).toEqual([false, false, true])
  expect(having(-1, 'Row 399').at(-1)).toBe(true)
  expect(having(-1, '"Row 0"').slice(0, 6)).toEqual([false, false, false, true, false, false])
})

test('Stop aborts the request to the model, lets a held key up, and the conversation goes on', async ({
  site,
  model,
  chatAt,
}) => {
  const chat = await chatAt(site.page(`${SAVE('saved')}<script>onkeydown = onkeyup = ({ type }) => saw(type)</script>`))
  model.script({ text: 'Let me think', end: 'hang' })
  await chat.send('Think')
  await chat.shows('Let me think')
  await chat.press('Stop')
  await until('the request to be aborted', () => model.requests[0].isAborted)
  await chat.ends('Stopped')

  const hold = onThisPage('press_key', { key: 'a', holdMs: 5_000, count: 3 })
  model.script((request) => ({ calls: [...hold(request).calls, ...clickSave(request).calls] }), 'Still here')
  await chat.send('Hold a')
  await site.untilSeen('keydown')
  await chat.press('Stop')
  await site.untilSeen('keyup')
  await chat.ends('Stopped')
  await chat.send('Hello?')
  await chat.ends('Still here')
  expect(await site.seen()).toEqual(['keydown', 'keyup'])
  expect(model.requests).toHaveLength(3)
  expect(model.requests[2].results).toEqual([expect.stringMatching(/^CANCELLED/), expect.stringMatching(/^CANCELLED/)])
})

test('neither a password that the model fills nor the key reaches a transcript', async ({
  home,
  site,
  model,
  chatAt,
}) => {
  const field = (id) => `<input id="${id}" type="password" oninput="saw(value)">`
  const chat = await chatAt(site.page(`${['a', 'b', 'c'].map(field).join('')}<input id="name">`))
  const steps = [
    { tool: 'fill', selector: '#name', value: 'Ada Lovelace' },
    { tool: 'fill', selector: '#b', value: 'hunter-two' },
  ]
  model.script(
    onThisPage('fill', { selector: '#a', value: 'hunter-one' }),
    onThisPage('batch', { steps }),
    onThisPage('type', { selector: '#c', text: 'hunter-3' }),
    (request) => ({
      ...onThisPage('fill', { selector: '#a', text: 'hunter-four' })(request),
      text: 'Ada Lovelace has hunter-one, hunter-two and hunter-3',
    }),
    { status: 401, error: `Incorrect API key: ${KEY}` },
  )
  await chat.send('Choose passwords')
  await chat.ends('refused the key')
  expect(await site.seen()).toEqual(expect.arrayContaining(['hunter-one', 'hunter-two', 'hunter-3']))
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${KEY}`)
  for (const kept of [await transcriptsIn(home), await chat.text()]) {
    expect(kept).toContain('Ada Lovelace has')
    expect(kept).not.toMatch(/hunter|sk-test/)
  }
})

test('the model is reminded once of a preview, which reloads after an edit unless the user typed in it', async ({
  home,
  user,
  site,
  model,
  chatAt,
}) => {
  const write = (name, version) =>
    writeFile(
      join(home.project, `${name}.html`),
      `<title>${name}</title><input><img src="${site.url(`/${name}-${version}`)}">`,
    )
  await Promise.all([write('plain', 1), write('typed', 1)])
  const chat = await chatAt()
  await chat.useProject(home.project)
  const openBoth = { calls: ['plain', 'typed'].map((name) => ['open_file', { path: `${name}.html` }]) }
  model.script(openBoth, ({ results }) => ({ calls: [['inspect', { tabId: tabIn(results[0]) }]] }), 'Fine', 'Unchecked')
  await chat.send('Preview both')
  await chat.ends('Unchecked')
  const { last, results } = model.requests[3]
  expect(last).toContain(`not verified: ${tabIn(results[1])}.`)
  expect(model.requests).toHaveLength(4)

  const { url } = (await user.tabs()).find(({ title }) => title === 'typed')
  await user.select(url)
  const typed = await user.page(url)
  await typed.type('input', 'mine')
  await Promise.all([write('plain', 2), write('typed', 2)])
  model.script('Edited', 'Not looking')
  await chat.send('Anything new?')
  await chat.ends('Not looking')
  expect(model.requests[5].last).toContain('outdated')
  expect([site.requestsTo('/plain-2').length, site.requestsTo('/typed-2').length]).toEqual([1, 0])
  expect(await typed.$eval('input', ({ value }) => value)).toBe('mine')
})

test('after a browser restart the model has the earlier turns, and is told that the old tab is gone', async ({
  chromium,
  user,
  site,
  model,
  chatAt,
}) => {
  const url = site.page(SAVE('saved'))
  const before = await chatAt(url)
  model.script('The word is heron')
  await before.send('Remember a word')
  await before.ends('The word is heron')

  await chromium.restart()
  const chat = await chatAt(url)
  await chat.press('History')
  await chat.press('Remember a word')
  await chat.shows('The word is heron')
  model.script(clickSave, 'Gone')
  await chat.press('Retry')
  await chat.ends('Gone')
  const [first, resumed, refused] = model.requests
  expect(resumed.messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user'])
  expect(resumed.text).toContain('The word is heron')
  expect(resumed.last).toMatch(new RegExp(`was tab ${first.thisPage}.*${url}.*That tab is gone`))
  expect(refused.last).toMatch(/^UNKNOWN_TAB/)
  expect(await site.seen()).toEqual([])
  expect(await user.urls()).toContain(url)
})
