import { type Agent, Tab } from './agent.ts'

/** A developer tab. */
export async function preview(agent: Agent, url: string) {
  return new Tab(agent, await agent.ok('open_server', { url }))
}

export function sendJson(status: number, value: unknown, headers: object = {}) {
  return (_request, response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value))
}
