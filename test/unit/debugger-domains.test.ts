import { expect, test, vi } from 'vitest'
import { EmulationManager } from '../../extension/background/cdp/emulation.ts'
import { NetworkManager } from '../../extension/background/cdp/network.ts'
import { DebuggerSession } from '../../extension/background/cdp/session.ts'

/** A session that writes down its commands. What Chrome makes of them is tested with previews and `resize`. */
class RecordingSession extends DebuggerSession {
  sent = []
  setUps = []

  get isAttached() {
    return true
  }

  onAttach(setUp) {
    this.setUps.push(setUp)
  }

  async send(method, params, child) {
    this.sent.push([method, params, child].filter((part) => part !== undefined))
  }

  /** What is sent to the tab, or to a child, at its attachment. */
  async sentOnAttach(child) {
    this.sent = []
    await Promise.all(this.setUps.map((setUp) => setUp(child)))
    return this.sent
  }
}

test('routes share one interception, are asked in order, and give each request one answer', async () => {
  const session = new RecordingSession({})
  const network = new NetworkManager(session)
  const failing =
    (part, fail) =>
    async ({ request }) =>
      request.url.includes(part) ? { fail } : undefined
  network.addRoute({ resourceType: 'Document', decide: failing('away', 'Aborted') })
  network.addRoute({ decide: failing('a', 'Failed') })
  expect(await session.sentOnAttach()).toEqual([['Fetch.enable', { patterns: [{ resourceType: 'Document' }, {}] }]])

  session.sent = []
  for (const [resourceType, url] of [
    ['Document', 'away'],
    ['XHR', 'away'],
    ['Document', 'home'],
  ])
    session.emit('Fetch.requestPaused', { requestId: `${resourceType} ${url}`, resourceType, request: { url } })

  await vi.waitFor(() => expect(session.sent).toHaveLength(3))
  expect(session.sent).toEqual([
    ['Fetch.failRequest', { requestId: 'Document away', errorReason: 'Aborted' }],
    ['Fetch.failRequest', { requestId: 'XHR away', errorReason: 'Failed' }],
    ['Fetch.continueRequest', { requestId: 'Document home' }],
  ])
})

test('the Network domain is on, and the debugger stays, for just as long as something needs it', async () => {
  const session = new RecordingSession({})
  const network = new NetworkManager(session)
  expect(await session.sentOnAttach()).toEqual([])
  const [endOne, endOther] = [network.need({ disableCache: true }), network.need({ disableCache: true })]
  endOne()
  endOne()
  expect(await session.sentOnAttach('child')).toContainEqual([
    'Network.setCacheDisabled',
    { cacheDisabled: true },
    'child',
  ])
  expect(session.isRetained).toBe(true)
  endOther()
  expect([session.sent.at(-1), session.isRetained]).toEqual([['Network.disable'], false])
})

test('overrides come back with an attachment, reach later frames, and keep the debugger until they are reset', async () => {
  const session = new RecordingSession({})
  const emulation = new EmulationManager(session, { width: 390, colorScheme: 'dark' })
  const methods = async (child) => (await session.sentOnAttach(child)).map(([method]) => method)
  expect(await methods()).toEqual(['Emulation.setDeviceMetricsOverride', 'Emulation.setEmulatedMedia'])
  expect([await methods('child'), session.isRetained]).toEqual([['Emulation.setEmulatedMedia'], true])
  await emulation.override(undefined)
  expect([await methods(), session.isRetained]).toEqual([[], false])
})
