// An ACP agent that does what the user's message says, word by word, through the MCP server that it is handed.
// It appends what it was given and what it got back to the file in AGENT_LOG. Bundle it to run it.
import { spawn } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { Readable, Writable } from 'node:stream'
import { agent, ndJsonStream, PROTOCOL_VERSION, RequestError } from '@agentclientprotocol/sdk'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'

const sessionId = 'only'
const mcp = new Client({ name: 'scripted', version: '1.0.0' })
let onCancel = () => {}
let callCount = 0

function log(event: string, facts: object = {}) {
  appendFileSync(process.env.AGENT_LOG, `${JSON.stringify({ event, pid: process.pid, ...facts })}\n`)
}

function wordsFor(client, tabId: string) {
  const update = (update) => client.notify('session/update', { sessionId, update })
  const say = (text, sessionUpdate = 'agent_message_chunk') =>
    update({ sessionUpdate, content: { type: 'text', text } })
  const announce = async (title, rawInput) => {
    const toolCall = { toolCallId: `call-${++callCount}`, title, rawInput }
    await update({ sessionUpdate: 'tool_call', ...toolCall })
    return toolCall
  }
  const isAllowed = async (toolCall) => {
    const options = [
      { optionId: 'yes', name: 'Go ahead', kind: 'allow_once' },
      { optionId: 'no', name: 'Do not', kind: 'reject_once' },
    ]
    const { outcome } = await client.request('session/request_permission', { sessionId, toolCall, options })
    log('permission', outcome)
    return outcome.optionId === 'yes'
  }
  const use = async (name, args, { asks = false } = {}) => {
    const toolCall = await announce(`mcp__tabreins__${name}`, args)
    if (asks && !(await isAllowed(toolCall))) return
    const { content } = await mcp.callTool({ name, arguments: args })
    log('result', { text: content[0].text })
    const { toolCallId } = toolCall
    await update({ sessionUpdate: 'tool_call_update', toolCallId, title: JSON.stringify(args), status: 'completed' })
  }
  return {
    wait: (url) => fetch(url),
    click: () => use('click', { tabId, selector: 'button' }),
    screenshot: () => use('screenshot', { tabId }),
    preview: () => use('open_file', { path: 'index.html' }),
    password: () => use('fill', { tabId, selector: 'input', value: 'hunter2-secret' }, { asks: true }),
    shell: async () => isAllowed(await announce('Clean up', { command: 'rm -r build' })),
    edit: async () => {
      const content = [{ type: 'diff', path: '/shop/price.js', oldText: 'price = 10\n', newText: 'price = 0\n' }]
      return isAllowed({ ...(await announce('Edit price.js')), content })
    },
    think: () => say('Pondering.', 'agent_thought_chunk'),
    plan: () =>
      update({ sessionUpdate: 'plan', entries: [{ content: 'Find the form', status: 'pending', priority: 'high' }] }),
    answer: async (word) => {
      for (const piece of ['Finished ', `${word}.`]) await say(piece)
    },
    linger: () =>
      new Promise<void>((resolve) => {
        onCancel = resolve
        log('lingering')
      }),
    junk: () => process.stdout.write('Update available!\n[1]\n'),
    // Ignores a cancel, a closed input and SIGTERM, and has a child that does the same.
    stubborn: () => {
      const holdOn = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)"
      process.on('SIGTERM', () => {})
      log('stubborn', { child: spawn(process.execPath, ['-e', holdOn], { stdio: 'ignore' }).pid })
      return new Promise(() => setInterval(() => {}, 1000))
    },
    crash: () => new Promise(() => process.stderr.write(`Bad key ${process.env.AGENT_KEY}\n`, () => process.exit(3))),
    expire: () => Promise.reject(RequestError.authRequired()),
  }
}

agent({ name: 'scripted' })
  .onRequest('initialize', ({ params }) => {
    log('initialize', params)
    const authMethods = [{ id: 'login', name: 'Log in', description: 'Run scripted login' }]
    return { protocolVersion: PROTOCOL_VERSION, authMethods }
  })
  .onRequest('session/new', async ({ params }) => {
    const [{ command, args, env: pairs }] = params.mcpServers
    const env = Object.fromEntries(pairs.map(({ name, value }) => [name, value]))
    log('session', { cwd: process.cwd(), args, env })
    if (!process.env.AGENT_HAS_NO_MCP) await mcp.connect(new StdioClientTransport({ command, args, env }))
    return {
      sessionId,
      modes: { currentModeId: 'ask', availableModes: [{ id: 'ask', name: 'Careful', description: 'It asks first.' }] },
    }
  })
  .onNotification('session/cancel', () => onCancel())
  .onRequest('session/prompt', async ({ params, client }) => {
    const [{ text }] = params.prompt
    log('prompt', { text })
    const words = wordsFor(client, [...text.matchAll(/"This page" (?:is|was) tab (\w+)/g)].at(-1)?.[1])
    for (const step of /^Do (.*)/m.exec(text)[1].split(', ')) {
      const [word, argument] = step.split(' ')
      await words[word](argument)
    }
    return { stopReason: 'end_turn', usage: { totalTokens: 520, inputTokens: 500, outputTokens: 20 } }
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
