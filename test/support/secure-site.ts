import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:https'
import { promisify } from 'node:util'
import { onTestFinished } from 'vitest'

/** A key and its own certificate for these names, which nobody trusts. */
export async function newCertificate(names = 'DNS:localhost') {
  const request = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=${names} -keyout -`
  return (await promisify(execFile)('openssl', request.split(' '))).stdout
}

/** Serves HTML on loopback for one test, under a new certificate that no browser trusts. Returns its URL. */
export async function untrustedSite(html: string) {
  const pem = await newCertificate()
  const server = createServer({ key: pem, cert: pem }, (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(html),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `https://localhost:${server.address().port}/`
}
