import { EXTENSION_METHODS, HOST_METHODS } from '../../../protocol/browser-link.ts'
import { Peer } from '../../../protocol/rpc.ts'

/** The far end of the host's link, answered by the test. It stands for silences that a browser gives only by chance. */
export class FarEnd {
  readonly runs = []
  readonly ended = []
  readonly policies = []
  readonly entries = []
  readonly peer

  constructor(send) {
    this.peer = new Peer({
      local: EXTENSION_METHODS,
      remote: HOST_METHODS,
      send,
      handlers: {
        run: (run, signal) =>
          new Promise((resolve) => {
            this.runs.push({
              ...run,
              signal,
              reply: resolve,
              answer: (result, imageData) => resolve({ result, imageData }),
              report: (progress) => this.peer.notify('progress', { runId: run.runId, ...progress }),
            })
          }),
        end: ({ conversationId }) => {
          this.ended.push(conversationId)
          return null
        },
        chatEntry: (notice) => this.entries.push(notice),
        policy: (policy) => this.policies.push(policy),
      },
    })
  }
}
