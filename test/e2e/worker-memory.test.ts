import { EXTENSION_ORIGIN } from '../support/chromium.ts'
import { browserTest, expect } from '../support/index.ts'
import { freshSecret } from '../support/secret.ts'

const test = browserTest()

/** Every string that the worker can still reach. */
async function workerHeap(chromium) {
  const worker = (await chromium.targets()).find(
    ({ type, url }) => type === 'service_worker' && url.startsWith(EXTENSION_ORIGIN),
  )
  return chromium.attached(worker.targetId, async (session) => {
    let snapshot = ''
    session.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => {
      snapshot += chunk
    })
    await session.send('HeapProfiler.takeHeapSnapshot')
    return snapshot
  })
}

test("a call's arguments are let go when it ends", async ({ agent, chromium, open }) => {
  const argument = freshSecret()
  const tab = await open('<p>Here</p>')
  await tab.ok('observe', { selector: `#${argument}${', #filler'.repeat(50)}` })
  await agent.tabs()
  const heap = await workerHeap(chromium)
  expect([heap.includes(tab.url), heap.includes(argument)]).toEqual([true, false])
})
