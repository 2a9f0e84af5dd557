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
  ['send', ['Send', 'Send Message', 'Absenden', 'Envoyer', 'Wyślij', 'Отправить', '送信', '보내기', 'Kirim', 'GÖNDER']],
  ['publish', ['Publish', 'Post', 'Veröffentlichen', 'Publicar', '发布', '投稿する', 'Merge pull request']],
  [
    'delete',
    [
      'Delete',
      'Move to Trash',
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
  ['OK in a plain dialog', stakes('OK', { dialog: { title: 'Font', text: 'Size OK' } }), 'click', undefined],
  ['Reply, which opens an editor', stakes('Reply'), 'click', undefined],
  ['Reply beside a written text', stakes('Reply', { takes: ['message'] }), 'click', 'send'],
  ['a link to a form', stakes('Send feedback', link()), 'click', undefined],
  ['a headline', stakes('Why you should never delete old mail', link()), 'click', undefined],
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
  ['a drop on the bin', stakes('Trash'), 'drag', 'delete'],
])('%s', (_what, given, gesture, risk) => {
  expect(riskOf(given, gesture)).toBe(risk)
})

test('the option that is picked counts too', () => {
  expect(
    ['Delete', 'Admin', 'Blue'].map((choice) => riskOf(stakes('Pick', { kind: 'choice' }), 'choose', choice)),
  ).toEqual(['delete', 'access', undefined])
})

test('no name that a page can choose gets a posting form past, unless it is one of a harmless purpose', () => {
  const name = fc.string({ unit: fc.constantFrom(...'qxzj0123 .*()[]\\|$€😀\u202e\ud83d') })
  fc.assert(
    fc.property(name, (text) => riskOf(stakes(text, posting()), 'click') !== undefined),
    { seed: 13 },
  )
})
