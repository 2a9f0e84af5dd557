import { inject } from 'vitest'
import { ROOT } from '../../scripts/lib/root.ts'
import { brokenPromises } from '../release/broken-promises.ts'
import { readInterface } from '../release/interface.ts'
import { releases } from '../release/records.ts'
import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest()

test('this build honours the interface of every release', async ({ home }) => {
  const today = await readInterface(ROOT, inject('run').dist, home.path)
  for (const { name, json } of releases()) expect(brokenPromises(json('interface.json'), today), name).toEqual([])
})

test.for(releases())(
  'the extension takes over the conversations that $name hands it',
  async ({ json }, { chromium, user }) => {
    const { profile, handover } = json('extension.json')
    const infoAndGrants = ({ conversations }) => conversations.map(({ info, grants }) => ({ info, grants }))
    const storedSession = () =>
      until('a session', async () => (await user.evaluate(() => chrome.storage.session.get())).session)
    await storedSession()
    // As after the reload of an upgrade: session storage is empty, and the handover is moments old.
    await user.evaluate(
      async (profile, handover) => {
        await chrome.storage.local.set({ profile, handover: { ...handover, at: Date.now() } })
        await chrome.storage.session.clear()
      },
      profile,
      handover,
    )
    await chromium.restartWorker()

    const session = await storedSession()
    expect(infoAndGrants(session)).toMatchObject(infoAndGrants(handover.session))
    expect(session.lastTab).toBe(handover.session.lastTab)
    expect(await user.evaluate(() => chrome.storage.local.get('profile'))).toMatchObject({ profile })
  },
)
