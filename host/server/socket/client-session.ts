import type { WebSocket } from 'ws'
import { CLIENT_METHODS, type Join, SERVICE_METHODS } from '../../../protocol/client-link.ts'
import { describeError, ToolError } from '../../../protocol/errors.ts'
import { Peer } from '../../../protocol/rpc.ts'
import type { Call } from '../../../protocol/tools/index.ts'
import { parseRelayedCall, type Versions } from '../../../protocol/versions.ts'
import { parseJson } from '../../shared/json.ts'
import { VERSIONS } from '../../shared/version.ts'
import { remoteDisk } from '../../workspace/files/remote-disk.ts'
import type { HostConversation } from '../conversations/conversation.ts'
import type { Conversations } from '../conversations/registry.ts'

/** Serves one connection. Which conversation a call belongs to is settled here, once, and never by the call. */
export function serveClient(
  socket: WebSocket,
  conversations: Conversations,
  pingExtension?: () => Promise<Versions>,
): void {
  let membership: { join: Join; conversation: HostConversation } | undefined
  /** Set for an agent that the panel started. It can neither end the conversation nor start another. */
  let credential: string | undefined

  function requireNewcomer(): void {
    if (membership || credential) throw new ToolError('INVALID_ARGUMENT', 'This connection already has a conversation.')
  }

  function conversation(): HostConversation {
    if (credential) return conversations.credentials.check(credential).conversation
    if (!membership) throw new ToolError('INVALID_ARGUMENT', 'Join a conversation first.')
    // Another client may have ended a named conversation, or the user has let this one start again.
    if (!conversations.isLive(membership.conversation)) {
      membership.conversation = conversations.join(membership.join)
      // The client needs the new ID to find its way back after a restart of the host.
      peer.notify('rejoined', { id: membership.conversation.info.id })
    }
    return membership.conversation
  }

  function admitted(tool: string, args: unknown): Call {
    const { recorder } = conversation()
    try {
      if (credential) conversations.credentials.requireTurn(credential)
      return parseRelayedCall('host', tool, args)
    } catch (error) {
      recorder.addUnparsed(tool, describeError(error).code)
      throw error
    }
  }

  const { disk, handlers: pieceHandlers } = remoteDisk(() => peer)
  const peer: Peer<typeof SERVICE_METHODS, typeof CLIENT_METHODS> = new Peer({
    local: SERVICE_METHODS,
    remote: CLIENT_METHODS,
    send: (message) => socket.send(JSON.stringify(message)),
    handlers: {
      ...pieceHandlers,
      ping: async () => ({ host: VERSIONS, extension: await pingExtension?.() }),
      has: ({ name }) => conversations.named(name) !== undefined,
      join: (join) => {
        requireNewcomer()
        membership = { join, conversation: conversations.join(join) }
        return { id: membership.conversation.info.id, isRemote: join.remote !== undefined }
      },
      present: (presented) => {
        requireNewcomer()
        const scope = conversations.credentials.check(presented.credential)
        credential = presented.credential
        scope.onPresented()
        return { id: scope.conversation.info.id }
      },
      call: ({ callId, tool, args, withinMs, ...options }, signal) =>
        conversation().call({
          call: admitted(tool, args),
          options,
          answerBy: withinMs === undefined ? undefined : Date.now() + withinMs,
          remoteDisk: membership?.join.remote && disk,
          signal,
          onProgress: (progress) => peer.notify('progress', { ...progress, callId }),
          onStep: (report) => peer.notify('flowStep', { ...report, callId }),
        }),
      refused: ({ tool, code }) => conversation().recorder.addUnparsed(tool, code),
      unsavedHistory: (query) => conversations.journal.unsaved(query),
      end: async () => {
        if (membership) await conversations.end(membership.conversation)
        return null
      },
    },
  })

  const stopListening = conversations.restarted.listen((ended) => {
    if (membership?.conversation === ended && membership.join.isListed) conversation()
  })

  socket.on('message', (data) => peer.receive(parseJson(data.toString())))
  // After an oversized or malformed frame ws closes this one connection.
  socket.on('error', () => {})
  socket.on('close', () => {
    stopListening()
    peer.close(new ToolError('CANCELLED', 'The client has gone.'))
    if (membership) conversations.leave(membership.conversation)
  })
}
