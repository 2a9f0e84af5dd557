import { messageOf } from '../../protocol/errors.ts'
import { clip } from '../../protocol/text.ts'
import { clientsOn } from '../setup/clients/catalog.ts'
import { readEntry } from '../setup/clients/client-file.ts'
import { broken, type Finding, ok, warning } from '../setup/diagnosis/finding.ts'
import { thisMachine } from '../setup/install/browsers.ts'
import type { Home } from '../shared/home.ts'
import { findProgram } from '../shared/programs.ts'
import { ownPath, readSetupRecord } from '../shared/setup-record.ts'

/** Of the clients that `setup` registered with, and of any other that has an entry for us. */
export async function checkClients(home: Home): Promise<Finding[]> {
  const { clients: wanted = [] } = await readSetupRecord(home)
  const checks = clientsOn(thisMachine()).map(async (client): Promise<Finding | []> => {
    const { name, label } = client
    const [fault, fix] = [wanted.includes(name) ? broken : warning, `Run \`tabreins setup --client ${name}\`.`]
    try {
      const words = (await readEntry(client))?.words
      if (!words)
        return wanted.includes(name) ? broken('client', { cause: `${label} no longer has the MCP server.`, fix }) : []
      const [command] = words
      if (command === undefined) return ok('client', `${label} has an entry of your own, which starts no program.`)
      if (!(await findProgram(command, ownPath())))
        return fault('client', { cause: `${label} starts "${clip(command, 200)}", which is not there.`, fix })
      return ok('client', `${label} starts ${clip(words.join(' '), 300)}.`)
    } catch (error) {
      return wanted.includes(name) ? broken('client', { cause: `${messageOf(error)}.`, fix: 'Correct that file.' }) : []
    }
  })
  return (await Promise.all(checks)).flat()
}
