// Runs under Wine, whose programs cannot use a Linux pipe. For each loopback connection it starts a command line, on
// pipes of its own. The first line that comes in says which; the exit code and error output go into a file.
const { spawn } = require('node:child_process')
const { writeFileSync } = require('node:fs')
const { createServer } = require('node:net')

function start(socket, { line, cwd, env, report }) {
  const child = spawn(line, { shell: true, cwd, env: { ...process.env, ...env } })
  let stderr = ''
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr += text
  })
  socket.pipe(child.stdin.on('error', () => {}))
  socket.on('close', () => child.stdin.end())
  child.stdout.pipe(socket, { end: false })
  child.on('close', (code) => {
    writeFileSync(report, JSON.stringify({ code, stderr }))
    socket.end()
  })
}

const server = createServer({ allowHalfOpen: true }, (socket) => {
  socket.on('error', () => {})
  // The other side sends no more until it has this byte.
  socket.once('data', (request) => socket.write('.') && start(socket, JSON.parse(request)))
})
server.listen(0, '127.0.0.1', () => writeFileSync(process.argv[2], String(server.address().port)))
