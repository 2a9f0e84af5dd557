import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { messageOf } from '../../protocol/errors.ts'
import { clientsOn } from '../setup/clients/catalog.ts'
import { unregisterClient } from '../setup/clients/registration.ts'
import { locationFor, locationsOn, thisMachine } from '../setup/install/browsers.ts'
import { removeFiles } from '../setup/install/install.ts'
import { launcherPath } from '../setup/install/launcher.ts'
import { registrationsOf, unregister } from '../setup/install/registration.ts'
import { forgetBrowser, registeredBrowsers } from '../setup/install/setup-record.ts'
import { findHome, type Home } from '../shared/home.ts'
import { readSetupRecord } from '../shared/setup-record.ts'

function keptIn(home: Home): string[] {
  const kept = {
    Settings: home.config,
    Transcripts: home.transcripts,
    'The journal': home.journal,
    'Stored secrets': home.secrets,
    Flows: home.flows,
    'Saved sign-ins': home.signIns,
    "Agents' files": home.agentFolders,
    'The profile of `tabreins launch`': home.launchProfile,
    'The log': home.log,
  }
  return Object.entries(kept).flatMap(([what, path]) => (existsSync(path) ? `  ${what}: ${path}` : []))
}

export async function uninstall({ userDataDir }: { userDataDir?: string }): Promise<void> {
  const home = findHome()
  const recorded = await registeredBrowsers(home)
  const { clients = [] } = await readSetupRecord(home)
  const chosen = userDataDir ? locationFor(userDataDir) : undefined
  const staying = recorded.filter(({ dataFolder }) => chosen && dataFolder !== chosen.dataFolder)
  const isWhole = !chosen || (staying.length === 0 && recorded.length > 0)
  const places = chosen ? [chosen] : [...recorded, ...locationsOn(thisMachine()), locationFor(home.launchProfile)]
  // Browsers share registry keys, and on macOS Chrome's folder.
  const needed = staying.flatMap(registrationsOf)

  const removed: string[] = []
  for (const registration of new Set(places.flatMap(registrationsOf))) {
    if (!needed.includes(registration) && (await unregister(registration, launcherPath(home))))
      removed.push(registration)
  }
  if (isWhole) {
    for (const client of clientsOn(thisMachine()).filter(({ name }) => clients.includes(name))) {
      const leave = (error: unknown): string[] => {
        console.log(`Left the entry of ${client.label}: ${messageOf(error)}.`)
        return []
      }
      removed.push(...(await unregisterClient(client, home).catch(leave)))
    }
    removed.push(...(await removeFiles(home)))
    await rm(home.setupRecord, { force: true })
  } else if (staying.length < recorded.length) await forgetBrowser(home, chosen.dataFolder)

  console.log(removed.length > 0 ? `Removed:\n  ${removed.join('\n  ')}` : 'Found nothing to remove.')
  if (staying.length > 0) console.log(`Still installed for: ${staying.map(({ browser }) => browser).join(', ')}`)
  if (!isWhole) return
  const kept = keptIn(home)
  console.log(kept.length > 0 ? `Kept:\n${kept.join('\n')}` : `There are no settings or transcripts in ${home.root}.`)
  console.log(
    'Remove the extension at chrome://extensions, and the MCP server from any agent that you added it to by hand.',
  )
}
