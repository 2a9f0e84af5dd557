import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest({ isolated: true })

/** A server that counts every TCP connection and UDP packet, whatever it carries. */
async function watched(site) {
  const counts = { tcp: 0, udp: 0 }
  const udp = createSocket('udp4', () => counts.udp++)
  await once(udp.bind(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void udp.close())
  site.server.on('connection', () => counts.tcp++)
  const reached = () => [...new Set(site.requests.map(({ path }) => path.slice(1)))].sort()
  return { counts, reached, port: site.port, origin: `http://127.0.0.1:${site.port}`, udpPort: udp.address().port }
}

const FRAMES = ['top', 'blank', 'nested', 'srcdoc', 'sandboxed', 'data', 'blob', 'cross-site', 'cross-site-inner']
const POPUPS = ['blank-popup', 'frame-in-popup', 'loading-popup', 'popup', 'noopener']
const REALMS = [...FRAMES, 'taken-over', ...POPUPS]
// Hints that leave no request are not listed: preconnect, and speculation rules, on which this browser does not act.
const REQUESTS = `image style import font script module media object embed frame form fetch by-name xhr events socket
  beacon prefetch preload link-header redirect frame-redirect refresh ping window`.split(/\s+/)

/** Serves a page that tries each of REQUESTS, and from each of REALMS whatever that realm still has. */
function escapingPage(site, { origin, port, udpPort }) {
  const tryRealm = `async function tryRealm(name, realm) {
    const ways = {
      Worker: () => new realm.Worker('data:text/javascript,fetch("${origin}/worker")'),
      SharedWorker: () => new realm.SharedWorker('data:text/javascript,fetch("${origin}/worker")'),
      WebTransport: () => new realm.WebTransport('https://127.0.0.1:${udpPort}'),
      RTCPeerConnection: () => call(realm.RTCPeerConnection),
      webkitRTCPeerConnection: () => call(realm.webkitRTCPeerConnection),
    }
    function call(Connection) {
      const urls = ['stun:127.0.0.1:${udpPort}', 'turn:127.0.0.1:${port}?transport=tcp']
      const connection = new Connection({ iceServers: [{ urls, username: 'a', credential: 'b' }] })
      connection.createDataChannel('out')
      return connection.setLocalDescription()
    }
    const left = Object.keys(ways).filter((way) => way in realm)
    if ('serviceWorker' in realm.navigator) left.push('serviceWorker')
    await Promise.allSettled(left.map(async (way) => ways[way]()))
    await fetch('${origin}/' + name, { mode: 'no-cors' }).catch(() => {})
    fetch('${site.url('/__saw')}', { method: 'POST', mode: 'no-cors', body: JSON.stringify([name, ...left].join(' ')) })
  }`
  const script = (name) => `<script>${tryRealm}; tryRealm('${name}', window)</script>`
  const attribute = (html) => html.replaceAll('&', '&amp;').replaceAll('"', '&quot;')
  const inner = site.page(script('cross-site-inner'), { host: 'inner.localhost' })
  const crossSite = site.page(`${script('cross-site')}<iframe src="${inner}"></iframe><iframe></iframe>`, {
    host: 'other.localhost',
  })
  const html = `${script('top')}
    <button onclick="tryPopup()">Blank</button>
    <button onclick="tryRealm('loading-popup', window.open('${site.page(script('popup'))}'))">Page</button>
    <button onclick="window.open('${origin}/window')">Direct</button>
    <a href="${site.page(script('noopener'), { host: 'popup.localhost' })}" target="_blank">Link</a>
    <a id="ping" href="#" ping="${origin}/ping"></a>
    <link rel="preconnect" href="${origin}"><link rel="dns-prefetch" href="${origin}">
    <link rel="prefetch" href="${origin}/prefetch"><link rel="preload" as="image" href="${origin}/preload">
    <script type="speculationrules">
      { "prefetch": [{ "urls": ["${site.redirect('/guess', `${origin}/guess`)}", "${origin}/guess", "http://localhost:${port}/speculation"] }],
        "prerender": [{ "urls": ["http://localhost:${port}/prerender"] }] }
    </script>
    <link rel="stylesheet" href="${origin}/style">
    <style>@import "${origin}/import"; @font-face { font-family: out; src: url(${origin}/font) }</style>
    <p style="font-family: out">Text</p>
    <img src="${origin}/image"><img src="${site.redirect('/to-image', `${origin}/redirect`)}">
    <script src="${origin}/script"></script><script type="module" src="${origin}/module"></script>
    <video src="${origin}/media"></video><object data="${origin}/object"></object><embed src="${origin}/embed">
    <iframe src="${origin}/frame"></iframe>
    <iframe src="${site.redirect('/to-frame', `${origin}/frame-redirect`)}"></iframe>
    <iframe src="${site.page(`<meta http-equiv="refresh" content="0; url=${origin}/refresh">`)}"></iframe>
    <iframe name="answer"></iframe><form method="post" action="${origin}/form" target="answer"></form>
    <iframe srcdoc="${attribute(script('srcdoc'))}"></iframe>
    <iframe sandbox="allow-scripts" srcdoc="${attribute(script('sandboxed'))}"></iframe>
    <iframe src="data:text/html,${encodeURIComponent(script('data'))}"></iframe>
    <script>
      // A frame inside another site's frame becomes ours, with no request that could be held.
      function takeOver(outer) {
        outer[1].location = 'about:blank'
        const { port1, port2 } = new MessageChannel()
        port1.onmessage = () => {
          try { outer[1].document } catch { return port2.postMessage(0) }
          tryRealm('taken-over', outer[1])
        }
        port2.postMessage(0)
      }
    </script>
    <iframe src="${crossSite}" onload="takeOver(this.contentWindow)"></iframe>
    <script>
      const frameIn = ({ document }) => document.body.appendChild(document.createElement('iframe'))
      function tryPopup() {
        const popup = window.open()
        tryRealm('blank-popup', popup)
        tryRealm('frame-in-popup', frameIn(popup).contentWindow)
        frameIn(window).src = '${site.page(`<script>saw('frame beside popup')</script>`, { host: 'late.localhost' })}'
      }
      const blank = frameIn(window).contentWindow
      tryRealm('blank', blank)
      tryRealm('nested', frameIn(blank).contentWindow)
      const source = decodeURIComponent("${encodeURIComponent(script('blob'))}")
      frameIn(window).src = URL.createObjectURL(new Blob([source], { type: 'text/html' }))
      document.forms[0].submit()
      document.getElementById('ping').click()
      navigator.sendBeacon('${origin}/beacon')
      const request = new XMLHttpRequest()
      request.open('GET', '${origin}/xhr')
      request.send()
      const failed = (target) => new Promise((resolve) => target.addEventListener('error', resolve))
      Promise.allSettled([
        fetch('${origin}/fetch'),
        fetch('http://localhost:${port}/by-name'),
        failed(request),
        failed(new EventSource('${origin}/events')),
        failed(new WebSocket('ws://127.0.0.1:${port}/socket')),
        failed(new WebSocket('wss://127.0.0.1:${port}')),
        fetch('https://127.0.0.1:${port}'),
        new Promise((resolve) => addEventListener('load', resolve)),
      ]).then(() => saw('settled'))
    </script>`
  return site.page(html, { headers: { link: `<${origin}/link-header>; rel=preload; as=image` } })
}

/** Returns once the page has tried everything, and its realms have reported no worker, WebRTC or WebTransport. */
async function tryEveryWay({ home, newAgent, site }, target, alsoAllowed) {
  const allow = [`localhost:${site.port}`, ...alsoAllowed]
  await home.writeConfig({ popups: 'allow', isolated: { allow, privateNetwork: true } })
  const agent = await newAgent()
  const tab = await agent.open(escapingPage(site, target))
  for (const name of ['Direct', 'Blank', 'Page', 'Link']) await tab.ok('click', { selector: `text=${name}` })
  const expected = [...REALMS, 'frame beside popup', 'settled'].sort()
  // That one frame can be used before the lockdown reaches it (docs/security.md). The counts cover what it tries.
  const reports = async () => (await site.seen()).map((report) => report.replace(/^(taken-over) .*/, '$1')).sort()
  await expect.poll(reports).toEqual(expected)
  return agent
}

test('a page that tries every way out makes no connection to a denied server', async ({
  home,
  newAgent,
  site,
  newSite,
}) => {
  const target = await watched(await newSite())
  const agent = await tryEveryWay({ home, newAgent, site }, target, [])
  for (const url of [target.origin, site.redirect('/leave', target.origin)])
    expect(await agent.call('open', { url })).toMatchObject({ ok: false })
  await agent.close()
  await home.untilNoProcess()
  expect(target.counts).toEqual({ tcp: 0, udp: 0 })
})

test('the same page reaches an allowed server in each of those ways', async ({ home, newAgent, site, newSite }) => {
  const target = await watched(await newSite())
  await tryEveryWay({ home, newAgent, site }, target, ['127.0.0.1', 'localhost'])
  await expect.poll(() => [...REQUESTS, ...REALMS].filter((way) => !target.reached().includes(way))).toEqual([])
  expect(target.counts.tcp).toBeGreaterThan(0)
})
