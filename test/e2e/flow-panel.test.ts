import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { flowText, ORDER_FORM } from '../support/flows.ts'
import { browserTest, expect, until } from '../support/index.ts'
import { Panel } from '../support/panel.ts'
import { expectAccessible } from '../support/panel-checks.ts'
import { sendJson } from '../support/preview.ts'

const test = browserTest({ fresh: true })

test('a chore that is done by hand is recorded without its password, and run from a form', async ({
  user,
  site,
  home,
}) => {
  site.route('/orders', sendJson(200, {}))
  const form = site.page(
    `<label>Size <select onchange="saw(value)"><option>Small<option>Large</select></label>${ORDER_FORM}`,
  )
  const url = site.page(
    `<form action="${form}" onsubmit="saw(this[0].value)"><label>Password <input type="password"></label></form>`,
  )
  await user.open(url)
  const panel = new Panel(await user.openPanel())
  await panel.press('Flows')
  await panel.shows('None yet')
  await panel.press('Record in this tab')
  await panel.shows('Recording what you do')
  const page = await user.page(url)
  const isMarked = () => page.evaluate(() => document.documentElement.lastElementChild !== document.body)
  await until('the indicator', isMarked)
  await page.click('input')
  await page.keyboard.type('Kettle-on-77')
  await Promise.all([page.waitForNavigation(), page.keyboard.press('Enter')])
  await until('the indicator on the next page', isMarked)
  await page.focus('select')
  await page.keyboard.press('ArrowDown')
  await page.click('input')
  await page.keyboard.type('Ada Stone')
  await page.click('button')
  await page.waitForSelector('::-p-text(Order placed)')
  await panel.press('Stop recording')
  await panel.shows('Ask for these')
  await panel.press('customer Ada Stone', 'checkbox')
  await panel.enter("Flow's name", 'Place an order')
  await panel.shows('Saved to')
  expect(await isMarked()).toBe(false)
  const text = await readFile(join(home.path, 'flows/place-an-order.flow.json'), 'utf8')
  expect(JSON.parse(text).steps.map(({ tool }) => tool)).toEqual([
    'open',
    'fill',
    'press_key',
    'select',
    'fill',
    'click',
  ])
  expect(text).toContain('{ "message": "Order placed" }')
  expect(text + JSON.stringify(await home.history())).not.toContain('Kettle')

  await panel.press('Place an order')
  await expectAccessible(panel.page)
  await panel.enter('Customer', 'Bo Reed')
  await panel.enter('Password', 'Other-pot-88')
  await panel.press('Run')
  await until('the second order', () => site.requestsTo('/orders').length === 2)
  expect(site.requestsTo('/orders').map(({ body }) => body)).toEqual(['Ada Stone', 'Bo Reed'])
  expect(await site.seen()).toEqual(['Kettle-on-77', 'Large', 'Other-pot-88', 'Large'])
})

test('a recorded step expects what it caused, and nothing that the next one did', async ({ user, site, home }) => {
  const names = ['apples', 'beans', 'carrots', 'dates']
  const pair = (name) => `<button>Look at ${name}</button>
    <button onclick="save('${name}'); history.pushState(null, '', '/${name}'); confirm('Keep the ${name}?')">Buy ${name}</button>`
  for (const name of [...names, 'search', 'gift']) site.route(`/save/${name}`, sendJson(200, {}))
  const url = site.page(`${names.map(pair).join('')}<button>Find</button>
    <label><input type="checkbox" onclick="save('gift')"> Gift</label>
    <label>Search <input oninput="save('search')"></label>
    <script>function save(name) { const request = new XMLHttpRequest(); request.open('POST', '/save/' + name, false); request.send() }</script>`)
  await user.open(url)
  const panel = new Panel(await user.openPanel())
  await panel.press('Flows')
  await panel.press('Record in this tab')
  const page = await user.page(url)
  page.on('dialog', (dialog) => dialog.accept())
  await until('the indicator', () => page.evaluate(() => document.documentElement.lastElementChild !== document.body))
  for (const button of await page.$$('button, [type=checkbox]')) await button.click()
  await page.type('[oninput]', 'figs')
  await panel.press('Stop recording')
  await panel.enter("Flow's name", 'Shop')
  await panel.shows('Saved to')
  const { steps } = JSON.parse(await readFile(join(home.path, 'flows/shop.flow.json'), 'utf8'))
  expect(steps.slice(1).map(({ expect }) => expect)).toEqual([
    ...names.flatMap((name) => [
      undefined,
      [{ dialog: `Keep the ${name}?` }, { write: `POST /save/${name}`, status: 200 }, { url: `/${name}` }],
    ]),
    undefined,
    [{ write: 'POST /save/gift', status: 200 }],
    undefined,
  ])
})

test("an agent's conversation is saved into its project", async ({ user, open, home }) => {
  const tab = await open('<button>Go</button>')
  await tab.ok('click', { selector: 'button' })
  const panel = new Panel(await user.openPanel())
  await panel.press('Flows')
  await panel.enter("Flow's name", '../Go on')
  await panel.shows('Saved to')
  expect(JSON.parse(await flowText(home, 'flows/go-on.flow.json')).steps).toHaveLength(2)
})
