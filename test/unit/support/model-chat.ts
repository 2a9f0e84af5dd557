import { onTestFinished } from 'vitest'
import { ModelAgent } from '../../../host/server/chat/loop/model-agent.ts'
import { Redactor } from '../../../protocol/redact.ts'
import { Model } from '../../support/model.ts'

export const CLICK = ['click', { tabId: 't1', selector: 'e1' }]
export const INSPECT = ['inspect', { tabId: 't1' }]
export const SCREENSHOT = ['screenshot', { tabId: 't1' }]
export const PICTURE = { image: { width: 1, height: 1, mimeType: 'image/png' }, imageData: 'iVBORw0KGgoAAAAN' }
/** The header with which a busy server asks for no wait. */
export const AT_ONCE = { 'retry-after': '0' }

export const viewOf = (text, more = {}) => ({
  tabId: 't1',
  page: { text, controls: [], frames: [], viewport: {} },
  ...more,
})

/** A scripted model for one test. */
export async function startModel(dialect = undefined) {
  const model = await Model.start(dialect)
  onTestFinished(() => model.close())
  return model
}

/** An agent whose calls get their results from `answer`, and all that it did and showed. */
export function chat(settings, { answer = () => ({}), network = {}, ...options } = {}) {
  const [calls, shown, counted, written] = [[], [], [], { answer: '', thought: '' }]
  const call = async (request) => {
    calls.push({ ...request.call, ...request.options })
    const { imageData, ...result } = answer(request.call)
    return { result: { ok: true, ...result }, imageData }
  }
  const agent = new ModelAgent(settings, network, { call, previewTabs: async () => [] }, options)
  const listener = {
    redactor: new Redactor(),
    write: (kind, text) => {
      written[kind] += text
    },
    show: (_key, body) => shown.push(body),
    count: (tokens) => counted.push(tokens),
  }
  const send = (prompt = 'Go', { signal = new AbortController().signal, history = [] } = {}) =>
    agent.run({ ...listener, prompt, history, signal })
  return { send, calls, shown, counted, written }
}
