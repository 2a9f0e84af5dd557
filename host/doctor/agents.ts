import { tmpdir } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { client, PROTOCOL_VERSION } from '@agentclientprotocol/sdk'
import { messageOf } from '../../protocol/errors.ts'
import type { Settings } from '../../protocol/settings.ts'
import { AgentProcess, secretsIn, spawnRequestFor } from '../server/chat/acp/agent-process.ts'
import type { AcpSettings } from '../server/chat/acp/detect.ts'
import { describeEnding } from '../server/chat/acp/failures.ts'
import { knownAgents } from '../server/chat/agents.ts'
import { RequestFailure } from '../server/chat/loop/endpoint.ts'
import { tryListing } from '../server/chat/loop/trials.ts'
import type { ModelSettings } from '../server/chat/models/address.ts'
import type { Refusal } from '../server/chat/models/refusal.ts'
import { broken, type Fault, type Finding, ok, warning } from '../setup/diagnosis/finding.ts'
import { asFault } from '../setup/diagnosis/installed-parts.ts'
import type { Home } from '../shared/home.ts'
import { readSetupRecord } from '../shared/setup-record.ts'
import { VERSION } from '../shared/version.ts'

const NO_LIST: Refusal['cause'][] = ['missing', 'refused', 'forbidden', 'brokeOff']
const AGENT_MS = 30_000
const CHECK_COMMAND = 'Check that its "command" and "args" make it speak ACP.'

async function commandFault(
  settings: AcpSettings,
  network: Settings['chat'],
  path: string[],
): Promise<Fault | undefined> {
  const start = { settings, network, path, cwd: tmpdir(), isOwnFolder: false }
  const program = new AgentProcess(spawnRequestFor(start), secretsIn(start))
  const connection = client({ name: 'tabreins' }).connect(program.stream)
  const fault = (what: string, fix: string = CHECK_COMMAND): Fault => ({
    cause: program.redactor.redact(what) + program.lastWords().replace('\n\n', ' '),
    fix,
  })
  const ended = program.ended.then((ending) =>
    'exit' in ending ? fault(`The agent ended with ${ending.exit}.`) : asFault(describeEnding(ending, settings)),
  )
  const answered = connection.agent
    .request('initialize', { protocolVersion: PROTOCOL_VERSION, clientInfo: { name: 'tabreins', version: VERSION } })
    .then(
      ({ protocolVersion }) =>
        protocolVersion === PROTOCOL_VERSION
          ? undefined
          : fault(
              `The agent speaks version ${protocolVersion} of ACP, and not ${PROTOCOL_VERSION}.`,
              'Update tabreins.',
            ),
      (error: unknown) =>
        connection.signal.aborted ? ended : fault(`The agent refused to start: ${messageOf(error)}.`),
    )
  const late = delay(AGENT_MS, undefined, { ref: false }).then(() =>
    fault(`The agent did not answer within ${AGENT_MS / 1000} seconds.`),
  )
  try {
    return await Promise.race([answered, ended, late])
  } finally {
    connection.close()
    program.end()
  }
}

/** Not every server has a list of models, or shows it to every key, so the lack of one is no fault. */
async function serverFault(settings: ModelSettings, network: Settings['chat']): Promise<Fault | undefined> {
  try {
    await tryListing(settings, network, new AbortController().signal)
    return undefined
  } catch (error) {
    const hasNoList = error instanceof RequestFailure && NO_LIST.includes(error.refusal.cause)
    return hasNoList ? undefined : asFault(messageOf(error))
  }
}

/** Shakes hands with each agent that the panel offers. No prompt is sent. */
export async function checkAgents(home: Home, settings: Settings): Promise<Finding[]> {
  // The host has the recorded PATH, and not this shell's.
  const { path = [] } = await readSetupRecord(home)
  const checks = (await knownAgents(home, settings)).map(async ({ label, isDetected, settings, network }) => {
    const fault = await ('command' in settings
      ? commandFault(settings, network, [...path, '/usr/bin', '/bin'])
      : serverFault(settings, network))
    if (!fault) return ok('agent', `${label} answers.`)
    return (isDetected ? warning : broken)('agent', { ...fault, cause: `${label}: ${fault.cause}` })
  })
  return Promise.all(checks)
}
