import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { ORDER_FORM, orderSteps, writeFlow } from '../support/flows.ts'
import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest()

async function prepare(home, site, rows) {
  const path = await writeFlow(home, orderSteps(site.page(ORDER_FORM)), { customer: {} })
  await writeFile(join(home.project, 'rows.csv'), rows)
  return {
    args: ['run-flow', path, '--each', 'rows.csv'],
    ordered: () => site.requestsTo('/orders').map(({ body }) => body),
  }
}

test('no row is done twice after a kill, and the one under way is left to the user', async ({ home, site }) => {
  site.route('/orders', (_request, response, body) => String(body) === 'Bo' || response.end())
  const { args, ordered } = await prepare(home, site, '\ufeffNote;Customer\r\nx;"Åsa; Ltd"\r\n\r\ny;Bo\r\nz;Cy\r\n')
  const first = spawn(process.execPath, [home.cli, ...args], { env: home.env, cwd: home.project })
  await until('the second order', () => ordered().length === 2)
  first.kill('SIGKILL')
  await once(first, 'exit')
  const second = await home.run(...args)
  expect([second.code, ...second.stdout.trim().split('\n')]).toEqual([
    1,
    '[1/3] row 2 (Åsa; Ltd): done in an earlier run.',
    '[2/3] row 4 (Bo): uncertain in an earlier run. Check it, then pass --redo 4 or --mark-done 4.',
    '[3/3] row 5 (Cy): done.',
  ])
  expect((await home.run(...args, '--mark-done', '4')).code).toBe(0)
  expect(ordered()).toEqual(['Åsa; Ltd', 'Bo', 'Cy'])
})

test('a row whose save fails is not sent again until the user says so', async ({ home, site }) => {
  let status = 500
  site.route('/orders', (_request, response) => response.writeHead(status).end())
  const { args, ordered } = await prepare(home, site, 'customer\nAda\n')
  expect(await home.run(...args)).toMatchObject({ code: 1, stdout: expect.stringMatching(/uncertain.*500/) })
  status = 200
  expect((await home.run(...args)).code).toBe(1)
  expect([(await home.run(...args, '--redo', '2')).code, ordered()]).toEqual([0, ['Ada', 'Ada']])
})
