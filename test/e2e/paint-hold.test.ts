import { browserTest, expect, until } from '../support/index.ts'

// A headless browser holds nothing back.
const test = browserTest({ headed: true, config: { popups: 'allow' } })

// It has nothing to draw, so Chrome holds its first paint back for as long as it can.
const BLANK = `<!doctype html><div tabindex="0" style="height: 50px" onclick="fetch('/got?click')" onkeydown="fetch('/got?' + event.key)"></div>`

const INPUTS = [
  ['click', {}, ['click']],
  ['press_key', { key: 'a' }, ['a']],
  ['type', { text: 'ab' }, ['a', 'b']],
]
const STAGES = ['parsing', 'loading']

test.for(STAGES.flatMap((stage) => INPUTS.map((input) => [stage, ...input])))(
  'a page that is still %s and has not been painted gets its %s',
  async ([stage, tool, args, wanted], { agent, open, site }) => {
    site.gate('/image')
    const url = site.route('/new', (_request, response) => {
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).write(BLANK)
      if (stage === 'loading') response.end('<img src="/image" hidden>')
    })
    const opener = await open(`<button onclick="window.open('${url}')">Open</button>`)
    const [{ tabId }] = (await opener.ok('click', { selector: 'button' })).events

    await agent.ok(tool, { tabId, selector: 'div', ...args })

    await until('the input to arrive', () => site.requestsTo('/got').length >= wanted.length, 5_000)
    expect(
      site
        .requestsTo('/got')
        .map(({ path }) => path.split('?')[1])
        .sort(),
    ).toEqual(wanted)
  },
)
