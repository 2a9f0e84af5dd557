// Loaded into `tabreins mcp` with --import. At SIGUSR2 it closes its sockets, which is all that the host sees of a client
// that exits. The host ends the conversation, and the next call starts another without the cost of a new process.
import { subscribe } from 'node:diagnostics_channel'

const sockets = new Set()

subscribe('net.client.socket', ({ socket }) => sockets.add(socket))

process.on('SIGUSR2', () => {
  for (const socket of sockets) socket.destroy()
  sockets.clear()
  console.error('hung up')
})
