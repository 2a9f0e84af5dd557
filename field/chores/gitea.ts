import assert from 'node:assert/strict'
import { z } from 'zod'
import type { RunningApp } from '../apps/app.ts'
import { GITEA_HEADERS, GITEA_REPO } from '../apps/gitea.ts'
import { indexOf, LONG_PYTHON, subject } from '../apps/samples.ts'
import { changeWord, OLD_WORD } from './change-word.ts'
import { type Chore, withInputs } from './chore.ts'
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
  withInputs({
    name: 'File an issue with a label and a milestone',
    start: '/keeper/shop/issues',
    inputs: {
      title: ['Scales are off', 'Scales want oil'],
      label: ['urgent', 'billing'],
      milestone: ['Autumn', 'Spring'],
    },
    async act(driver, { title, label, milestone }): Promise<void> {
      await driver.click('New Issue')
      await driver.on({ role: 'combobox', row: '"Labels"' }, 'select', { value: label })
      await driver.on({ role: 'combobox', row: '"Milestone"' }, 'select', { value: milestone })
      await driver.submit(
        [
          ['Title', title],
          [{ role: 'textbox', label: /comment/i }, 'By 20 g.\nSince Monday.'],
        ],
        'Create Issue',
      )
    },
    async check(app, _answer, { title, label, milestone }): Promise<void> {
      const [issue, ...others] = await issues(app, 'q=Scales')
      assert.deepEqual(others, [])
      assert.deepEqual(issue && { ...issue, body: issue.body.replaceAll('\r', '') }, {
        title,
        body: 'By 20 g.\nSince Monday.',
        state: 'open',
        labels: [{ name: label }],
        milestone: { title: milestone },
      })
    },
  }),
  withInputs({
    name: 'Search for an issue and close it with a comment',
    start: '/keeper/shop/issues',
    inputs: { title: [subject(3), subject(8)], comment: ['A new box is on its way.', 'It was a misprint.'] },
    async act(driver, { title, comment }): Promise<void> {
      await driver.on({ role: 'searchbox' }, 'fill', { value: title })
      await driver.call('press_key', { key: 'Enter' })
      await driver.click({ role: 'link', label: title })
      await driver.on({ role: 'textbox', label: /comment/i }, 'fill', { value: comment })
      await driver.click('Close with Comment')
    },
    async check(app, _answer, { title, comment }): Promise<void> {
      assert.deepEqual(
        (await issues(app, 'state=closed')).map((issue) => issue.title),
        [title],
      )
      const comments = z
        .array(z.object({ body: z.string() }))
        .parse(JSON.parse(await api(app, `/issues/${indexOf(title) + 1}/comments`)))
      assert.deepEqual(comments, [{ body: comment }])
    },
  }),
  withInputs({
    name: 'Change one word in a 400-line file',
    start: '/keeper/shop/_edit/main/rates.py',
    inputs: { word: ['final', 'settled'] },
    async act(driver, { word }): Promise<void> {
      const editor = await driver.find({ role: 'textbox', row: 'def rate_0' }, 'Commit Changes')
      await changeWord(driver, editor, word)
      await driver.click({ role: 'button', label: 'Commit Changes' })
    },
    async check(app, _answer, { word }): Promise<void> {
      assert.equal(await api(app, '/raw/rates.py'), LONG_PYTHON.replace(OLD_WORD, word), 'The file is not right.')
    },
  }),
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
  withInputs({
    name: 'Save three pages of issues as a spreadsheet',
    start: '/keeper/shop/issues',
    inputs: { file: ['issues.csv', 'open.csv'] },
    act: (driver, { file }) => saveList(driver, file),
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
  }),
  {
    name: 'Download a data file',
    start: '/keeper/shop/src/branch/main/data/orders.csv',
    act: (driver) => saveFile(driver, 'Download file'),
    check: async (app, path) => assert.equal(await textAt(path), await api(app, '/raw/data/orders.csv')),
  },
]
