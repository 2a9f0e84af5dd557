import fc from 'fast-check'
import { expect, test } from 'vitest'
import { riskOf } from '../../extension/background/policy/risk.ts'

const stakes = (name, more = {}) => ({
  kind: 'button',
  name,
  hints: '',
  isNameless: false,
  takes: [],
  values: [],
  print: '',
  ...more,
})
const posting = (about = '', isSent = true) => ({ form: { isSent, hasSubmit: true, posts: true, about } })
const link = (href = 'https://shop.example/a') => ({ kind: 'link', href })

test.each([
  [
    'pay',
    [
      'Pay now',
      'Kostenpflichtig anmelden',
      'PAY $10.00',
      'Zahlungspflichtig bestellen',
      'Payer',
      'Zapłać',
      'Оплатить',
      '立即支付',
      '支払う',
      '결제하기',
      'ชำระเงิน',
      'Thanh toán',
    ],
  ],
  [
    'buy',
    [
      'Place your order',
      'Buy with 1-Click',
      'Jetzt kaufen',
      'Comprar ahora',
      'Acquista',
      'Satın Al',
      '注文を確定する',
      '提交订单',
      'अभी खरीदें',
    ],
  ],
  [
    'send',
    [
      'Send',
      'Send Message',
      'Send login link',
      'Absenden',
      'Envoyer',
      'Wyślij',
      'Отправить',
      '送信',
      '보내기',
      'Kirim',
      'GÖNDER',
    ],
  ],
  ['publish', ['Publish', 'Post', 'Veröffentlichen', 'Publicar', '发布', '投稿する', 'Merge pull request']],
  [
    'delete',
    [
      'Delete',
      'Delete account & sign out',
      'Konto löschen und abmelden',
      'Delete login',
      'Delete saved search',
      'Move to Trash',
      'Mark this comment as spam',
      'Delete "Search"',
      'Konto löschen',
      'Supprimer',
      'Cancel my subscription',
      '削除',
      '삭제',
      'Del\u200bete',
      'Ｄｅｌｅｔｅ',
    ],
  ],
  [
    'access',
    ['Make public', 'Invite', 'Revoke', 'Share', 'Change password', 'Passwort ändern', '授权', 'Add Collaborator'],
  ],
  [
    undefined,
    [
      'Cancel',
      'No, keep it',
      "Don't delete",
      'Next page',
      'Payments',
      'Sender',
      'Order by date',
      'Remove filter',
      'Remove from cart',
      'Submit search',
      'Edit “Refund for Ada”',
      'Search posts',
      'Add to basket',
      'Posts',
      'キャンセル',
      'Bold',
    ],
  ],
])('buttons that may %s', (risk, names) => {
  expect(Object.fromEntries(names.map((name) => [name, riskOf(stakes(name), 'click')]))).toEqual(
    Object.fromEntries(names.map((name) => [name, risk])),
  )
})

test.each([
  ['an icon', stakes('', { isNameless: true, hints: 'btn fa-trash' }), 'click', 'delete'],
  ['a named button, whatever its class', stakes('Details', { hints: 'btn-delete' }), 'click', undefined],
  ['a form that posts for no known purpose', stakes('Go', posting()), 'click', 'unknown'],
  ['a form that posts, by its address', stakes('Go', posting('/account/delete')), 'click', 'delete'],
  ['a form that takes a card', stakes('Continue', { ...posting(), takes: ['card'] }), 'click', 'pay'],
  ['a new password', stakes('Save', { takes: ['password', 'newPassword'] }), 'click', 'access'],
  ['a sign-in', stakes('Submit', { ...posting('/login'), takes: ['password'] }), 'click', undefined],
  ['a password that confirms something', stakes('Continue', { ...posting(), takes: ['password'] }), 'click', 'unknown'],
  ['a search that posts', stakes('Search', posting()), 'click', undefined],
  ["an editor's button in a form that posts", stakes('Bold', posting('', false)), 'click', undefined],
  ['OK in a question', stakes('OK', { dialog: { title: '', text: 'Delete 3 files? OK Cancel' } }), 'click', 'delete'],
  ['Cancel in that question', stakes('Cancel', { dialog: { title: '', text: 'Delete 3 files?' } }), 'click', undefined],
  ['Yes to a doubt', stakes('Yes', { dialog: { title: '', text: 'Are you sure? Yes No' } }), 'click', 'unknown'],
  ['OK in a plain dialog', stakes('OK', { dialog: { title: 'Font', text: 'Size OK' } }), 'click', undefined],
  ['Reply, which opens an editor', stakes('Reply'), 'click', undefined],
  ['Reply beside a written text', stakes('Reply', { takes: ['message'] }), 'click', 'send'],
  ['a link to a form', stakes('Send feedback', link()), 'click', undefined],
  ['a headline', stakes('Why you should never delete old mail', link()), 'click', undefined],
  ['a title', stakes('Refund: red tea', link()), 'click', undefined],
  ['a link to an order', stakes('Order 12', link()), 'click', undefined],
  ['a button that only adds to its form', stakes('Add a table', posting('', false)), 'click', undefined],
  ['Enter in the text of a plain form', stakes('Comment', { kind: 'text', ...posting('', false) }), 'enter', undefined],
  ["Enter in a chat's form", stakes('Message', { kind: 'text', ...posting('', false) }), 'enter', 'send'],
  ['a link that deletes', stakes('Delete', link()), 'click', 'delete'],
  ['a link with a token', stakes('Go', link('https://a.example/?do=publish&_nonce=1')), 'click', 'publish'],
  [
    'Enter in a form',
    stakes('Amount', { kind: 'line', ...posting(), button: { name: 'Pay', hints: '' } }),
    'enter',
    'pay',
  ],
  [
    'Enter in a search box',
    stakes('Search', { kind: 'line', button: { name: 'Delete', hints: '' } }),
    'enter',
    undefined,
  ],
  ["Enter in a chat's box", stakes('Message', { kind: 'text' }), 'enter', 'send'],
  [
    'Enter in a text',
    stakes('Notes', { kind: 'text', ...posting('', false), button: { name: 'Save', hints: '' } }),
    'enter',
    undefined,
  ],
  ['Ctrl+Enter in a text', stakes('Notes', { kind: 'text' }), 'chord', 'send'],
  ['Space on a button', stakes('Pay'), 'space', 'pay'],
  ['Space in a field', stakes('Pay to', { kind: 'line', ...posting() }), 'space', undefined],
  ['Delete in a field', stakes('Name', { kind: 'line' }), 'delete', undefined],
  ['Delete in a list', stakes('Inbox', { kind: 'choice' }), 'delete', 'delete'],
  ['a switch that acts at once', stakes('Public', { kind: 'toggle' }), 'choose', 'access'],
  ['a box that waits for its form', stakes('Public', { kind: 'toggle', ...posting('', false) }), 'choose', undefined],
  ['text for a field', stakes('Send to', { kind: 'line' }), 'choose', undefined],
  ['a harmless word beside an assent', stakes('Save and preview', posting()), 'click', 'unknown'],
  ['a sign-in with another site', stakes('Sign in with Example', posting()), 'click', undefined],
  ["Cancel in a booking's row", stakes('Cancel', { ...posting(), row: 'Room 4' }), 'click', 'unknown'],
  ['a link with a nonce', stakes('Activate', link('https://a.example/?do=on&_wpnonce=1')), 'click', 'unknown'],
  ['a link to the next page', stakes('Next', link('https://a.example/?pageToken=1')), 'click', undefined],
  ['an arrow key in a list of actions', stakes('Do', { kind: 'choice', reachable: ['', 'Delete'] }), 'key', 'delete'],
  ['an arrow key on a button', stakes('Delete'), 'key', undefined],
  ['a drop on the bin', stakes('Trash'), 'drag', 'delete'],
])('%s', (_what, given, gesture, risk) => {
  expect(riskOf(given, gesture)).toBe(risk)
})

test('the option that is picked counts too', () => {
  expect(
    ['Delete', 'Admin', 'Blue'].map((choice) => riskOf(stakes('Pick', { kind: 'choice' }), 'choose', [choice])),
  ).toEqual(['delete', 'access', undefined])
})

test('no name that a page can choose gets a posting form past, unless it is one of a harmless purpose', () => {
  const name = fc.string({ unit: fc.constantFrom(...'qxzj0123 .*()[]\\|$€😀\u202e\ud83d') })
  fc.assert(
    fc.property(name, (text) => riskOf(stakes(text, posting()), 'click') !== undefined),
    { seed: 13 },
  )
})
