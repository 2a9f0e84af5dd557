// A Linux program that stands for a Windows one: it joins its streams to those of runner.cjs.
const { readFileSync } = require('node:fs')
const { connect } = require('node:net')

const { port, reports, line, ...request } = JSON.parse(process.env.THROUGH)
const report = `${reports}/${process.pid}.json`
const words = process.argv.slice(2).map((word) => `"${word}"`)
const socket = connect({ port, host: '127.0.0.1', allowHalfOpen: true })
socket.write(JSON.stringify({ ...request, line: [line, ...words].join(' '), report: `Z:${report}` }))
socket.once('data', (first) => {
  process.stdout.write(first.subarray(1))
  process.stdin.pipe(socket).pipe(process.stdout)
})
socket.on('end', () => {
  const { code, stderr } = JSON.parse(readFileSync(report, 'utf8'))
  process.stdout.write('', () => process.stderr.write(stderr, () => process.exit(code)))
})
