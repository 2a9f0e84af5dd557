import { existsSync } from 'node:fs'
import { messageOf } from '../../protocol/errors.ts'
import { VIA_VARIABLE } from '../../protocol/relay-link.ts'
import type { Settings } from '../../protocol/settings.ts'
import { readSettings } from '../settings/settings-file.ts'
import { manifestFault } from '../setup/diagnosis/absence.ts'
import { broken, type Fault, type Finding, ok, skipped, warning } from '../setup/diagnosis/finding.ts'
import { checkLauncher, checkMcpCommand } from '../setup/diagnosis/installed-parts.ts'
import { type Surveyed, surveyBrowsers } from '../setup/diagnosis/survey.ts'
import { thisMachine } from '../setup/install/browsers.ts'
import type { Home } from '../shared/home.ts'
import { compareVersions, OLDEST_NODE } from '../shared/version.ts'
import { checkAgents } from './agents.ts'
import { checkClients } from './clients.ts'
import { checkRelay } from './relay.ts'
import { checkRunningHosts } from './running-hosts.ts'

function checkNode(): Finding {
  const { node } = process.versions
  if (compareVersions(node, OLDEST_NODE) >= 0) return ok('node', `${node} at ${process.execPath}.`)
  const fix = `Install Node ${OLDEST_NODE} or later, and run \`tabreins setup\` with it.`
  return broken('node', { cause: `Node ${node} is too old.`, fix })
}

function checkSettings({ config }: Home): { finding: Finding; settings?: Settings } {
  try {
    const settings = readSettings(config)
    return { settings, finding: ok('settings', existsSync(config) ? `${config} is valid.` : 'The defaults apply.') }
  } catch (error) {
    const fix = 'Correct the file; no restart is needed.'
    return { finding: broken('settings', { cause: messageOf(error).replace(` ${fix}`, ''), fix }) }
  }
}

/** `first` is what keeps every browser away. Beside it, only what `setup` wrote counts as broken. */
function manifestFindings(browsers: Surveyed[], first: Fault | undefined): Finding[] {
  const rest = browsers.flatMap(({ name, origin, fault }) => {
    if (!fault) return ok('manifest', `The host is registered with ${name}.`)
    return fault === first ? [] : (origin === 'setup' ? broken : warning)('manifest', fault)
  })
  return first ? [broken('manifest', first), ...rest] : rest
}

/** Tries every link from Node to the agents, in the order in which each needs the one before. */
export async function examine(home: Home, via: string | undefined = process.env[VIA_VARIABLE]): Promise<Finding[]> {
  if (via?.trim()) return [checkNode(), await checkRelay(home, via), ...(await checkClients(home))]
  const { finding, settings } = checkSettings(home)
  const browsers = await surveyBrowsers(home, thisMachine())
  const unregistered = await manifestFault(home, browsers)
  const isInstalled = existsSync(home.host) || existsSync(home.setupRecord)
  const [launcher, mcp, agents] = await Promise.all([
    isInstalled ? checkLauncher(home) : skipped('launcher', 'It is not installed.'),
    isInstalled ? checkMcpCommand(home) : skipped('mcp', 'It is not installed.'),
    settings ? checkAgents(home, settings) : [skipped('agent', 'The settings cannot be read.')],
  ])
  const hosts = await checkRunningHosts(home, browsers, launcher.status === 'ok' && !unregistered)
  const isConnected = hosts.some(({ status }) => status === 'ok')
  const manifests = manifestFindings(browsers, isConnected ? undefined : unregistered)
  return [checkNode(), finding, ...manifests, launcher, ...hosts, mcp, ...(await checkClients(home)), ...agents]
}
