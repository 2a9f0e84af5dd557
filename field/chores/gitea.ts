import assert from 'node:assert/strict'
import { z } from 'zod'
import type { RunningApp } from '../apps/app.ts'
import { GITEA_HEADERS, GITEA_REPO } from '../apps/gitea.ts'
import { LONG_PYTHON, subject } from '../apps/samples.ts'
import { changeWord, NEW_WORD, OLD_WORD } from './change-word.ts'
import type { Chore } from './chore.ts'
import { get } from './records.ts'
import { columnAt, saveFile, saveList, textAt } from './saved.ts'

const issueSchema = z.object({
  title: z.string(),
  body: z.string(),
  state: z.string(),
  labels: z.array(z.object({ name: z.string() })),
  milestone: z.object({ title: z.string() }).nullable(),
})

function api(app: RunningApp, path: string): Promise<string> {
  return get(app, GITEA_REPO + path, GITEA_HEADERS)
}

async function issues(app: RunningApp, search: string): Promise<z.infer<typeof issueSchema>[]> {
  return z.array(issueSchema).parse(JSON.parse(await api(app, `/issues?type=issues&${search}`)))
}

export const GITEA_CHORES: Chore[] = [
  {
    name: 'File an issue with a label and a milestone',
    start: '/keeper/shop/issues',
    async act(driver): Promise<void> {
      await driver.click('New Issue')
      await driver.on({ role: 'combobox', row: '"Labels"' }, 'select', { value: 'urgent' })
      await driver.on({ role: 'combobox', row: '"Milestone"' }, 'select', { value: 'Autumn' })
      await driver.submit(
        [
          ['Title', 'Scales are off'],
          [{ role: 'textbox', label: /comment/i }, 'By 20 g.\nSince Monday.'],
        ],
        'Create Issue',
      )
    },
    async check(app): Promise<void> {
      const [issue, ...others] = await issues(app, 'q=Scales')
      assert.deepEqual(others, [])
      assert.deepEqual(issue && { ...issue, body: issue.body.replaceAll('\r', '') }, {
        title: 'Scales are off',
        body: 'By 20 g.\nSince Monday.',
        state: 'open',
        labels: [{ name: 'urgent' }],
        milestone: { title: 'Autumn' },
      })
    },
  },
  {
    name: 'Search for an issue and close it with a comment',
    start: '/keeper/shop/issues',
    async act(driver): Promise<void> {
      await driver.on({ role: 'searchbox' }, 'fill', { value: subject(3) })
      await driver.call('press_key', { key: 'Enter' })
      await driver.click({ role: 'link', label: subject(3) })
      await driver.on({ role: 'textbox', label: /comment/i }, 'fill', { value: 'A new box is on its way.' })
      await driver.click('Close with Comment')
    },
    async check(app): Promise<void> {
      assert.deepEqual(
        (await issues(app, 'state=closed')).map(({ title }) => title),
        [subject(3)],
      )
      const comments = z.array(z.object({ body: z.string() })).parse(JSON.parse(await api(app, '/issues/4/comments')))
      assert.deepEqual(comments, [{ body: 'A new box is on its way.' }])
    },
  },
  {
    name: 'Change one word in a 400-line file',
    start: '/keeper/shop/_edit/main/rates.py',
    async act(driver): Promise<void> {
      const editor = await driver.find({ role: 'textbox', row: 'def rate_0' }, 'Commit Changes')
      await changeWord(driver, editor)
      await driver.click({ role: 'button', label: 'Commit Changes' })
    },
    async check(app): Promise<void> {
      assert.equal(await api(app, '/raw/rates.py'), LONG_PYTHON.replace(OLD_WORD, NEW_WORD), 'The file is not right.')
    },
  },
  {
    name: 'Merge a pull request',
    start: '/keeper/shop/pulls',
    async act(driver): Promise<void> {
      await driver.click('Describe returns')
      await driver.click({ role: 'button', label: 'Create merge commit' })
      await driver.click({ role: 'button', label: 'Create merge commit' })
    },
    async check(app): Promise<void> {
      assert.equal(await api(app, '/raw/docs/returns.md'), 'Returns are free for 30 days.\n')
    },
  },
  {
    name: 'Save three pages of issues as a spreadsheet',
    start: '/keeper/shop/issues',
    act: (driver) => saveList(driver, 'issues.csv'),
    async check(app, path): Promise<void> {
      const pages = await Promise.all([1, 2].map((page) => issues(app, `state=open&limit=50&page=${page}`)))
      assert.deepEqual(
        (await columnAt(path, 'issue-title')).sort(),
        pages
          .flat()
          .map(({ title }) => title)
          .sort(),
      )
    },
  },
  {
    name: 'Download a data file',
    start: '/keeper/shop/src/branch/main/data/orders.csv',
    act: (driver) => saveFile(driver, 'Download file'),
    check: async (app, path) => assert.equal(await textAt(path), await api(app, '/raw/data/orders.csv')),
  },
]
