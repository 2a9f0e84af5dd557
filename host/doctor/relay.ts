import { createClient } from '../client/create-client.ts'
import { broken, type Finding, ok } from '../setup/diagnosis/finding.ts'
import type { Home } from '../shared/home.ts'

/** Makes one call that changes nothing. The other links are those of the browser's machine. */
export async function checkRelay(home: Home, via: string): Promise<Finding> {
  const client = createClient({ home, via, clientName: () => 'Doctor' })
  const { error } = (await client.call('list_tabs', {})).result
  await client.close()
  return error
    ? broken('relay', {
        cause: error.message,
        fix: "Try that command by itself, and run `tabreins doctor` on the browser's machine.",
      })
    : ok('relay', 'It leads to a browser that answers.')
}
