import type { Tab } from './agent.ts'

/** The ID of the frame whose address contains `part`. */
export async function frameAt(tab: Tab, part: string) {
  const { frames } = await tab.ok('list_frames')
  const frame = frames.find(({ url, frameId }) => frameId !== 'main' && url.includes(part))
  if (!frame) throw new Error(`No frame at ${part}: ${JSON.stringify(frames)}`)
  return frame.frameId
}
