import type { Operation } from '../base/operation.ts'
import type { DebuggerSession } from './session.ts'

export type Chooser = { frameId: string; backendNodeId?: number; sessionId?: string }

function setInterception(session: DebuggerSession, reach: string | undefined): void {
  if (session.chooserReach === reach) return
  session.chooserReach = reach
  session.sendEverywhere('Page.setInterceptFileChooserDialog', { enabled: reach !== undefined }).catch(() => {})
}

export function allowChoosers(session: DebuggerSession): void {
  setInterception(session, undefined)
}

/** Keeps the system's file chooser from opening in front of the user until the operation ends. */
export function interceptChoosers(op: Operation, session: DebuggerSession, onOpen?: (chooser: Chooser) => void): void {
  if (onOpen) op.onEnd(session.on('Page.fileChooserOpened', (chooser, sessionId) => onOpen({ ...chooser, sessionId })))
  if (op.isFirst('choosers', session)) op.onEnd(() => allowChoosers(session))
  // Again if an earlier step has brought a new frame or a new attachment.
  if (!op.isOver) setInterception(session, `${session.attachedAt} ${[...session.children]}`)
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
