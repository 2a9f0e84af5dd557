import assert from 'node:assert/strict'
import type { RunningApp } from '../apps/app.ts'
import { paragraph, subject } from '../apps/samples.ts'
import type { Chore } from './chore.ts'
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
  {
    name: 'Write and publish a post in a category',
    start: '/wp-admin/post-new.php',
    async act(driver): Promise<void> {
      await driver.on('Add title', 'fill', { value: 'Cold brew' })
      await driver.click('Add default block')
      await driver.call('type', { text: 'Steep it overnight.' })
      await driver.click({ role: 'button', label: /^Post\b/ })
      await driver.click({ role: 'button', label: 'Categories' })
      await driver.on({ role: 'checkbox', label: 'Recipes' }, 'fill', { value: 'true' })
      await driver.click({ role: 'button', label: 'Publish' })
      await driver.click({ role: 'button', label: 'Publish' })
      await driver.expect('is now live')
    },
    async check(app): Promise<void> {
      assert.equal(
        await sql(app, "select post_content from wp_posts where post_title = 'Cold brew' and post_status = 'publish'"),
        '<!-- wp:paragraph -->\n<p>Steep it overnight.</p>\n<!-- /wp:paragraph -->',
      )
      assert.equal(await termsOf(app, 'Cold brew'), 'Recipes')
    },
  },
  {
    name: 'Tag a post through a row action that shows on hover',
    start: '/wp-admin/edit.php',
    async act(driver): Promise<void> {
      await driver.on({ role: 'link', label: new RegExp(`^“?${subject(55)}`), row: subject(55) }, 'hover')
      await driver.click({ role: 'button', label: new RegExp(`^Quick edit.*${subject(55)}`) })
      await driver.submit([[{ label: 'Tags', row: 'wholesale' }, 'wholesale, refunded']], {
        role: 'button',
        label: 'Update',
      })
    },
    check: async (app) => assert.equal(await termsOf(app, subject(55)), 'Billing\nrefunded\nwholesale'),
  },
  {
    name: 'Reply to a comment',
    start: '/wp-admin/edit-comments.php',
    async act(driver): Promise<void> {
      await driver.on('Is order 4159 still on its way?', 'hover')
      await driver.click({ role: 'button', label: /^Reply/, row: 'Is order 4159' })
      await driver.submit([[{ role: 'textbox', label: 'Comment' }, 'Yes, it left today.']], {
        role: 'button',
        label: 'Reply',
      })
    },
    async check(app): Promise<void> {
      const parents = `select parent.comment_content from wp_comments reply
        join wp_comments parent on parent.comment_ID = reply.comment_parent where reply.comment_content = 'Yes, it left today.'`
      assert.equal(await sql(app, parents), 'Is order 4159 still on its way?')
    },
  },
  {
    name: 'Move two posts to the trash at once',
    start: '/wp-admin/edit.php?paged=2',
    async act(driver): Promise<void> {
      for (const index of [38, 24])
        await driver.on({ role: 'checkbox', row: subject(index) }, 'fill', { value: 'true' })
      await driver.on('Select bulk action', 'select', { value: 'Move to Trash' })
      await driver.click('Apply')
      await driver.expect('2 posts moved to the Trash')
    },
    async check(app): Promise<void> {
      assert.equal(await sql(app, "select ID from wp_posts where post_status = 'trash' order by ID"), '124\n138')
    },
  },
  {
    name: 'Change a number and bold a word in a post',
    start: '/wp-admin/post.php?post=150&action=edit',
    async act(driver): Promise<void> {
      const selector = await driver.find({ role: 'textbox', row: 'Order 4150' })
      await driver.call('edit_text', { selector, find: '19 boxes', replace: '21 boxes' })
      await driver.call('edit_text', { selector, find: 'carrier' })
      await driver.call('press_key', { key: 'b', modifiers: ['ctrl'] })
      await driver.click({ role: 'button', label: 'Update' })
      await driver.expect('Post updated')
    },
    async check(app): Promise<void> {
      const content = await sql(app, 'select post_content from wp_posts where ID = 150')
      const changed = paragraph(50).replace('19 boxes', '21 boxes').replace('carrier', '<strong>carrier</strong>')
      assert.deepEqual(content.match(/(?<=<p>).*(?=<\/p>)/g), [changed, ...[110, 170, 230].map(paragraph)])
    },
  },
  {
    name: 'Save all posts as a spreadsheet',
    start: '/wp-admin/edit.php?post_status=publish',
    act: (driver) => saveList(driver, 'posts.csv'),
    async check(app, path): Promise<void> {
      const titles =
        "select post_title from wp_posts where post_type = 'post' and post_status = 'publish' order by post_date desc"
      assert.equal((await columnAt(path, 'Title')).join('\n'), await sql(app, titles))
    },
  },
]
