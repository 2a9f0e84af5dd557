import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'
import react from '@vitejs/plugin-react'
import { createServer } from 'vite'
import { ROOT } from '../../scripts/lib/root.ts'

const ANSWERS = {
  '/api/orders': () => [200, [{ tea: 'Assam' }]],
  // Its slowness is one of the planted bugs.
  '/api/tips': () => delay(1_200, [200, ['Oolong']]),
  '/api/checkout': async (request) =>
    typeof (await json(request)).quantity === 'number' ? [201, {}] : [422, { error: 'quantity must be a number' }],
}

function serveApi({ middlewares }) {
  middlewares.use(async (request, response, next) => {
    if (!ANSWERS[request.url]) return next()
    const [status, body] = await ANSWERS[request.url](request)
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  })
}

/** A React app with seven bugs, on a real Vite dev server. */
export async function startBuggyShop() {
  const cacheDir = join(await mkdtemp(join(tmpdir(), 'tabreins-')), 'node_modules', '.vite')
  const server = await createServer({
    configFile: false,
    root: join(ROOT, 'test/fixtures/buggy-shop'),
    cacheDir,
    logLevel: 'error',
    plugins: [react(), { name: 'api', configureServer: serveApi }],
    // Named ahead, or Vite would reload the page when it finds them.
    optimizeDeps: { include: ['react', 'react-dom/client'] },
    server: { host: '127.0.0.1', port: 0, watch: null },
  })
  await server.listen()
  const close = () => server.close().finally(() => rm(join(cacheDir, '../..'), { recursive: true, force: true }))
  return { url: `http://localhost:${server.httpServer.address().port}/`, close }
}
