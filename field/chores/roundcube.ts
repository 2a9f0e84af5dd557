import assert from 'node:assert/strict'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { RunningApp } from '../apps/app.ts'
import { indexOf, subject } from '../apps/samples.ts'
import { type Chore, withInputs } from './chore.ts'
import { fileOf, query } from './records.ts'
import { rowsAt, saveFile, saveList, textAt } from './saved.ts'

/** Its base64 needs no padding, which would pass for the end of a quoted-printable line. */
const STOCK = 'Assam 12\nSencha 4\n'

async function mailsIn(app: RunningApp, folder: string): Promise<string[]> {
  return Promise.all((await readdir(join(app.folder, folder))).map((file) => fileOf(app, join(folder, file))))
}

/** The one mail that went to this address, on one line. */
async function sentTo(app: RunningApp, address: string): Promise<string> {
  const sent = (await mailsIn(app, 'outbox')).filter((mail) => /^To: .*/m.exec(mail)?.[0].includes(address))
  assert.equal(sent.length, 1, `${sent.length} mails went to ${address}.`)
  return sent
    .join('')
    .replace(/=\r?\n/g, '')
    .replace(/\s+/g, ' ')
}

export const ROUNDCUBE_CHORES: Chore[] = [
  withInputs({
    name: 'Reply below a quotation in a rich editor',
    start: '/?_task=mail',
    inputs: { title: [subject(126), subject(114)], reply: ['The address is right.', 'Use the back door.'] },
    async act(driver, { title, reply }): Promise<void> {
      await driver.click({ role: 'link', label: title })
      await driver.click({ label: 'Reply' })
      const editor = await driver.find({ role: 'textbox', row: 'wrote:' })
      await driver.call('press_key', { selector: editor, key: 'End', modifiers: ['ctrl'] })
      await driver.call('type', { text: reply })
      await driver.click({ role: 'button', label: 'Send' })
    },
    async check(app, _answer, { title, reply }): Promise<void> {
      const [quoted = '', below = ''] =
        (await sentTo(app, 'carrier@shop.test')).split('<blockquote')[1]?.split('</blockquote>') ?? []
      assert.ok(
        new RegExp(`Order ${4_100 + indexOf(title)} .* confirm the address`).test(quoted),
        'The quotation is lost.',
      )
      assert.ok(!quoted.includes(reply), 'The reply is inside the quotation.')
      assert.ok(below.includes(reply), 'The reply is not below the quotation.')
    },
  }),
  withInputs({
    name: 'Send a file to a suggested contact',
    start: '/?_task=mail',
    inputs: { depot: ['depot42', 'depot17'], title: ['Stock', 'Count'] },
    files: { 'stock.txt': STOCK },
    async act(driver, { depot, title }): Promise<void> {
      await driver.click('Compose')
      // The view says that the focus is in the field for recipients.
      await driver.call('type', { text: depot })
      await driver.click({ label: new RegExp(`${depot}@shop\\.test`) })
      await driver.on('Attach a file', 'upload', { paths: ['stock.txt'] })
      await driver.submit(
        [
          [{ role: 'textbox', label: 'Subject' }, title],
          [/^Rich Text Area|^tinymce/, 'The count is attached.'],
        ],
        { role: 'button', label: 'Send' },
      )
    },
    async check(app, _answer, { depot, title }): Promise<void> {
      const mail = await sentTo(app, `${depot}@shop.test`)
      for (const part of [`Subject: ${title}`, 'The count is attached.', btoa(STOCK)])
        assert.ok(mail.includes(part), `The mail lacks "${part}".`)
    },
  }),
  withInputs({
    name: 'Find an old mail and drag it to a folder',
    start: '/?_task=mail',
    inputs: { title: [subject(13), subject(22)] },
    async act(driver, { title }): Promise<void> {
      await driver.on({ role: 'textbox', label: /^Search/ }, 'fill', { value: title })
      await driver.call('press_key', { key: 'Enter' })
      await driver.on({ role: 'link', label: title }, 'drag', {
        to: await driver.find({ role: 'link', label: 'Receipts' }),
      })
    },
    async check(app, _answer, { title }): Promise<void> {
      const moved = await mailsIn(app, 'mail/Receipts/cur')
      assert.deepEqual(
        moved.map((mail) => /Message-ID: <(\d+)/.exec(mail)?.[1]),
        [String(indexOf(title))],
      )
    },
  }),
  withInputs({
    name: 'Add a contact in a framed form',
    start: '/?_task=addressbook',
    inputs: { first: ['Harbour', 'Customs'], email: ['harbour@shop.test', 'customs@shop.test'] },
    async act(driver, { first, email }): Promise<void> {
      await driver.click('Create')
      await driver.submit(
        [
          ['First Name', first],
          ['Last Name', 'Office'],
          [{ role: 'textbox', label: 'Email' }, email],
        ],
        'Save',
      )
    },
    async check(app, _answer, { first, email }): Promise<void> {
      const contacts = "select firstname, surname, email from contacts where name not like 'Depot%'"
      assert.equal(await query(app, 'sqlite3 roundcube.db', contacts), `${first}|Office|${email}`)
    },
  }),
  withInputs({
    name: 'List every mail of the inbox',
    start: '/?_task=mail',
    inputs: { file: ['inbox.csv', 'mails.csv'] },
    act: (driver, { file }) => saveList(driver, file),
    async check(app, path): Promise<void> {
      const numbers = (await mailsIn(app, 'mail/cur')).map((mail) => Number(/Message-ID: <(\d+)/.exec(mail)?.[1]))
      const listed = (await rowsAt(path)).slice(1).map(([summary]) => summary?.split('\n').at(-1))
      assert.deepEqual(listed.sort(), numbers.map(subject).sort())
    },
  }),
  {
    name: 'Export the contacts',
    start: '/?_task=addressbook',
    act: (driver) => saveFile(driver, 'Export'),
    async check(app, path): Promise<void> {
      const count = await query(app, 'sqlite3 roundcube.db', 'select count(*) from contacts')
      assert.equal((await textAt(path)).match(/^END:VCARD/gm)?.length, Number(count))
    },
  },
]
