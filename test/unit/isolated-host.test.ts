import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, onTestFinished, test, vi } from 'vitest'
import { SecretsCopy } from '../../host/server/conversations/secrets.ts'
import { IsolatedLink } from '../../host/server/isolated/isolated-link.ts'
import { SharedBrowser } from '../../host/server/isolated/shared-browser.ts'
import { Emitter } from '../../protocol/emitter.ts'
import { EXTENSION_ID, LINK_VERSION } from '../../protocol/identity.ts'
import { settingsSchema } from '../../protocol/settings.ts'
import { FarEnd } from './support/far-end.ts'
import { scratchFolder } from './support/scratch.ts'

test("a host removes its own files and a dead host's, and leaves those of one that runs", async () => {
  const root = scratchFolder()
  const kept = ['downloads', `run-${process.ppid}-a`]
  for (const name of [...kept, `run-${process.pid}-b`, 'run-99999999-c']) mkdirSync(join(root, name))
  vi.stubEnv('TABREINS_BROWSER', join(root, 'missing'))
  onTestFinished(() => void vi.unstubAllEnvs())
  const browser = new SharedBrowser(root)
  await expect(browser.get(true)).rejects.toMatchObject({ code: 'LAUNCH_FAILED' })
  await browser.close()
  expect(readdirSync(root)).toEqual(kept)
})

/** The far end of a browser's pipe. Each context's worker says hello, and `welcomes` has what it was answered. */
function scriptedBrowser() {
  const [events, welcomes] = [new Emitter(), []]
  let worker: FarEnd
  const tell = (method, params) => events.emit({ method, params, sessionId: 's' })
  const hello = { linkVersion: LINK_VERSION, version: '0', profileId: 'one', browser: 'Chromium', conversations: [] }
  const answers = {
    'Target.createBrowserContext': () => ({ browserContextId: 'c' }),
    'Target.getTargets': () => ({ targetInfos: [{ targetId: 't', url: EXTENSION_ID, browserContextId: 'c' }] }),
    'Target.attachToTarget': () => ({ sessionId: 's' }),
    'Runtime.evaluate': () => {
      worker = new FarEnd((message) => tell('Runtime.bindingCalled', { payload: JSON.stringify(message) }))
      void worker.peer.request('hello', hello).then((welcome) => welcomes.push(welcome))
      return { result: { objectId: 'o' } }
    },
    'Runtime.callFunctionOn': ({ arguments: [{ value }] }) => {
      worker.peer.receive(JSON.parse(value))
      worker.runs.pop()?.answer({ ok: true })
    },
    'Target.disposeBrowserContext': () => tell('Target.detachedFromTarget', { sessionId: 's' }),
  }
  const cdp = { events, send: async (method, params) => answers[method]?.(params) }
  const running = { cdp, exited: new Promise(() => {}), exit: new Emitter() }
  return { get: async () => running, downloads: scratchFolder(), welcomes }
}

function linkTo(browser, secrets = new SecretsCopy()) {
  const nothing = () => {}
  const deps = { log: nothing, conversation: nothing, onActivity: nothing, onEnd: nothing }
  return new IsolatedLink({ ...deps, browser, secrets, services: {}, settings: () => settingsSchema.parse({}) })
}

function runOn(link) {
  const run = { conversation: { id: 'a', label: 'a' }, tool: 'open', args: {}, deadline: 0 }
  return link.run(run, { onProgress() {} }, new AbortController().signal)
}

test('the next context is told the secrets of the one that was retired', async () => {
  const [browser, secrets] = [scriptedBrowser(), new SecretsCopy()]
  const link = linkTo(browser, secrets)
  onTestFinished(() => link.end())
  await runOn(link)
  secrets.replace([{ text: 'password', isCommon: true }])
  await link.retire('A call was cancelled.')
  await runOn(link)
  expect(browser.welcomes.map(({ context }) => context.secrets)).toEqual([[], [{ text: 'password', isCommon: true }]])
})

test('a browser that runs on holds nothing of a conversation that has ended', async () => {
  setFlagsFromString('--expose-gc')
  const collectGarbage = runInNewContext('gc')
  const browser = scriptedBrowser()
  const useAndEnd = async () => {
    const link = linkTo(browser)
    await runOn(link)
    await link.end()
    return new WeakRef(link)
  }
  const ended = await useAndEnd()
  await expect.poll(() => collectGarbage() ?? ended.deref() === undefined, { timeout: 10_000 }).toBe(true)
  expect(browser.welcomes).toHaveLength(1)
})
