// The sample site of the tutorial and the guides. Run it with `node examples/shop.js [PORT]`. It stores nothing on disk.
import { randomUUID } from 'node:crypto'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

const PASSWORD = 'green-tea-42'
const PAGE_SIZE = 4
const PRICES = { Assam: '18.00', Sencha: '24.50', Rooibos: '12.00', Matcha: '31.00' }
const SOLD_OUT = 'Matcha'
const TEAS = Object.keys(PRICES)
const CUSTOMERS = ['Ada Stone', 'Omar Reed', 'Yuki Moor', 'Mary Vale', 'Ivan Brook']

const orders = Array.from({ length: 10 }, (_, index) => ({ customer: CUSTOMERS[index % 5], tea: TEAS[index % 3] }))
const session = `shop=${randomUUID()}`
let hasCard = true

const asHtml = (value) => value.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`)
const redirect = (location, headers) => ({ status: 303, headers: { location, ...headers } })
const page = (title, content) => ({
  body: `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><link rel="icon" href="data:,">
    <style>body { font: 16px/2 system-ui; margin: 2em } th, td { padding-right: 2em; text-align: left }</style>
    <nav><a href="/">Orders</a> <a href="/new">New order</a> <a href="/account">Account</a></nav>
    <main><h1>${title}</h1>${content}</main>`,
})

function listOrders({ query }) {
  const number = Math.max(1, Number.parseInt(query.get('page'), 10) || 1)
  const end = number * PAGE_SIZE
  const rows = orders
    .map(({ customer, tea }, index) => `<tr><td>${101 + index}<td>${asHtml(customer)}<td>${tea}<td>${PRICES[tea]}`)
    .slice(end - PAGE_SIZE, end)
  const next = end < orders.length ? `<a href="/?page=${number + 1}">Next</a>` : ''
  return page('Orders', `<table><tr><th>Order<th>Customer<th>Tea<th>Total${rows.join('')}</table>${next}`)
}

const ORDER_FORM = `<form>
    <p><label>Customer <input name="customer" required></label>
    <p><label>Tea <select name="tea">${TEAS.map((tea) => `<option>${tea}`).join('')}</select></label>
    <p><button>Add order</button>
  </form>
  <p role="status"></p>
  <script>
    document.forms[0].onsubmit = async (event) => {
      event.preventDefault()
      const response = await fetch('/orders', { method: 'POST', body: new URLSearchParams(new FormData(event.target)) })
      document.querySelector('[role=status]').textContent = await response.text()
    }
  </script>`

function addOrder({ form }) {
  const { customer, tea } = Object.fromEntries(form)
  if (!customer || !TEAS.includes(tea)) return { status: 400, body: 'Give a customer and a tea.' }
  if (tea === SOLD_OUT) return { status: 409, body: `${tea} is sold out.` }
  orders.push({ customer, tea })
  return { status: 201, body: `Added order ${100 + orders.length}.` }
}

const SIGN_IN_FORM = `<form method="post" action="/sign-in">
    <p><label>Password <input type="password" name="password"></label>
    <p><button>Sign in</button>
  </form>`

function signIn({ form }) {
  if (form.get('password') !== PASSWORD) return page('Sign in', `<p role="alert">Wrong password.</p>${SIGN_IN_FORM}`)
  return redirect('/account', { 'set-cookie': `${session}; HttpOnly; SameSite=Lax` })
}

function showAccount({ isSignedIn }) {
  if (!isSignedIn) return page('Sign in', SIGN_IN_FORM)
  const card = '<p>Your card ends in 4242.</p><form method="post"><button>Delete card</button></form>'
  return page('Account', `${hasCard ? card : '<p>You have no saved card.</p>'}<p><a href="/sign-out">Sign out</a>`)
}

function deleteCard({ isSignedIn }) {
  if (isSignedIn) hasCard = false
  return redirect('/account')
}

const ROUTES = {
  'GET /': listOrders,
  'GET /new': () => page('New order', ORDER_FORM),
  'POST /orders': addOrder,
  'POST /sign-in': signIn,
  'GET /sign-out': () => redirect('/account', { 'set-cookie': 'shop=; Max-Age=0' }),
  'GET /account': showAccount,
  'POST /account': deleteCard,
}

const server = createServer(async (request, response) => {
  const [path, search] = request.url.split('?')
  const route = ROUTES[`${request.method} ${path}`] ?? (() => ({ status: 404, body: 'There is no such page.' }))
  const answer = route({
    query: new URLSearchParams(search),
    form: new URLSearchParams(await text(request).catch(() => '')),
    isSignedIn: request.headers.cookie?.includes(session),
  })
  response.writeHead(answer.status ?? 200, { 'content-type': 'text/html', ...answer.headers }).end(answer.body)
})
server.listen(Number(process.argv[2] ?? 4000), '127.0.0.1', () =>
  console.log(`The shop is at http://localhost:${server.address().port}`),
)
