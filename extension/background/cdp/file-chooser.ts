import type { Operation } from '../base/operation.ts'
import type { DebuggerSession } from './session.ts'

export type Chooser = { frameId: string; backendNodeId?: number; sessionId?: string }

/** Keeps the system's file chooser from opening in front of the user until the operation ends. */
export function interceptChoosers(op: Operation, session: DebuggerSession, onOpen: (chooser: Chooser) => void): void {
  const stopListening = session.on('Page.fileChooserOpened', (chooser, sessionId) => onOpen({ ...chooser, sessionId }))
  const intercept = (enabled: boolean): Promise<unknown> =>
    session.sendEverywhere('Page.setInterceptFileChooserDialog', { enabled }).catch(() => {})
  op.onEnd(stopListening)
  if (op.isFirst('choosers', session)) op.onEnd(() => void intercept(false))
  // Again if an earlier step has brought a new frame or a new attachment.
  if (op.isFirst(`choosers ${session.attachedAt} ${[...session.children]}`, session)) void intercept(true)
}

/** Hands the input behind a chooser, which need not be in the document, to our script. False if there is none. */
export async function holdChooser(op: Operation, session: DebuggerSession, chooser: Chooser): Promise<boolean> {
  const { frameId, backendNodeId, sessionId } = chooser
  const executionContextId = session.ownWorlds.get(frameId)?.id
  if (backendNodeId === undefined || executionContextId === undefined) return false
  const { object } = await op.do(() =>
    session.send('DOM.resolveNode', { backendNodeId, executionContextId }, sessionId),
  )
  const functionDeclaration = 'function () { globalThis.tabreinsPage.holdChooser(this) }'
  await op.do(() =>
    session.send('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration }, sessionId),
  )
  return true
}
