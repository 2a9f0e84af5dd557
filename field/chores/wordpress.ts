import assert from 'node:assert/strict'
import type { RunningApp } from '../apps/app.ts'
import { indexOf, paragraph, subject } from '../apps/samples.ts'
import { type Chore, withInputs } from './chore.ts'
import { query } from './records.ts'
import { columnAt, saveList } from './saved.ts'

function sql(app: RunningApp, text: string): Promise<string> {
  return query(app, 'mariadb --skip-column-names --raw shop', text)
}

function termsOf(app: RunningApp, title: string): Promise<string> {
  return sql(
    app,
    `select name from wp_posts join wp_term_relationships on object_id = ID join wp_term_taxonomy using (term_taxonomy_id)
     join wp_terms using (term_id) where post_title = '${title}' order by name`,
  )
}

export const WORDPRESS_CHORES: Chore[] = [
  withInputs({
    name: 'Write and publish a post in a category',
    start: '/wp-admin/post-new.php',
    inputs: { title: ['Cold brew', 'Iced mint'], category: ['Recipes', 'Shipping'] },
    async act(driver, { title, category }): Promise<void> {
      await driver.on('Add title', 'fill', { value: title })
      await driver.click('Add default block')
      await driver.call('type', { text: 'Steep it overnight.' })
      await driver.click({ role: 'button', label: /^Post\b/ })
      await driver.click({ role: 'button', label: 'Categories' })
      await driver.on({ role: 'checkbox', label: category }, 'fill', { value: 'true' })
      await driver.click({ role: 'button', label: 'Publish' })
      await driver.click({ role: 'button', label: 'Publish' })
      await driver.expect('is now live')
    },
    async check(app, _answer, { title, category }): Promise<void> {
      assert.equal(
        await sql(app, `select post_content from wp_posts where post_title = '${title}' and post_status = 'publish'`),
        '<!-- wp:paragraph -->\n<p>Steep it overnight.</p>\n<!-- /wp:paragraph -->',
      )
      assert.equal(await termsOf(app, title), category)
    },
  }),
  withInputs({
    name: 'Tag a post through a row action that shows on hover',
    start: '/wp-admin/edit.php',
    inputs: { title: [subject(55), subject(49)], tag: ['refunded', 'reordered'] },
    async act(driver, { title, tag }): Promise<void> {
      await driver.on({ role: 'link', label: new RegExp(`^“?${title}`), row: title }, 'hover')
      await driver.click({ role: 'button', label: new RegExp(`^Quick edit.*${title}`) })
      await driver.submit([[{ label: 'Tags', row: 'wholesale' }, `wholesale, ${tag}`]], {
        role: 'button',
        label: 'Update',
      })
    },
    check: async (app, _answer, { title, tag }) =>
      assert.equal(await termsOf(app, title), `Billing\n${tag}\nwholesale`),
  }),
  withInputs({
    name: 'Reply to a comment',
    start: '/wp-admin/edit-comments.php',
    inputs: { order: ['4159', '4155'], reply: ['Yes, it left today.', 'No, it has arrived.'] },
    async act(driver, { order, reply }): Promise<void> {
      await driver.on(`Is order ${order} still on its way?`, 'hover')
      await driver.click({ role: 'button', label: /^Reply/, row: `Is order ${order}` })
      await driver.submit([[{ role: 'textbox', label: 'Comment' }, reply]], {
        role: 'button',
        label: 'Reply',
      })
    },
    async check(app, _answer, { order, reply }): Promise<void> {
      const parents = `select parent.comment_content from wp_comments reply
        join wp_comments parent on parent.comment_ID = reply.comment_parent where reply.comment_content = '${reply}'`
      assert.equal(await sql(app, parents), `Is order ${order} still on its way?`)
    },
  }),
  withInputs({
    name: 'Move two posts to the trash at once',
    start: '/wp-admin/edit.php?paged=2',
    inputs: { newer: [subject(38), subject(35)], older: [subject(24), subject(27)] },
    async act(driver, { newer, older }): Promise<void> {
      for (const row of [newer, older]) await driver.on({ role: 'checkbox', row }, 'fill', { value: 'true' })
      await driver.on('Select bulk action', 'select', { value: 'Move to Trash' })
      await driver.click('Apply')
      await driver.expect('2 posts moved to the Trash')
    },
    async check(app, _answer, { newer, older }): Promise<void> {
      assert.equal(
        await sql(app, "select ID from wp_posts where post_status = 'trash' order by ID"),
        [older, newer].map((title) => 100 + indexOf(title)).join('\n'),
      )
    },
  }),
  withInputs({
    name: 'Change a number and bold a word in a post',
    start: '/wp-admin/post.php?post=150&action=edit',
    inputs: { amount: ['21 boxes', '30 boxes'], word: ['carrier', 'deliver'] },
    async act(driver, { amount, word }): Promise<void> {
      const selector = await driver.find({ role: 'textbox', row: 'Order 4150' })
      await driver.call('edit_text', { selector, find: '19 boxes', replace: amount })
      await driver.call('edit_text', { selector, find: word })
      await driver.call('press_key', { key: 'b', modifiers: ['ctrl'] })
      await driver.click({ role: 'button', label: 'Update' })
      await driver.expect('Post updated')
    },
    async check(app, _answer, { amount, word }): Promise<void> {
      const content = await sql(app, 'select post_content from wp_posts where ID = 150')
      const changed = paragraph(50).replace('19 boxes', amount).replace(word, `<strong>${word}</strong>`)
      assert.deepEqual(content.match(/(?<=<p>).*(?=<\/p>)/g), [changed, ...[110, 170, 230].map(paragraph)])
    },
  }),
  withInputs({
    name: 'Save all posts as a spreadsheet',
    start: '/wp-admin/edit.php?post_status=publish',
    inputs: { file: ['posts.csv', 'published.csv'] },
    act: (driver, { file }) => saveList(driver, file),
    async check(app, path): Promise<void> {
      const titles =
        "select post_title from wp_posts where post_type = 'post' and post_status = 'publish' order by post_date desc"
      assert.equal((await columnAt(path, 'Title')).join('\n'), await sql(app, titles))
    },
  }),
]
