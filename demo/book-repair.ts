import { isDeepStrictEqual } from 'node:util'
import type { Agent } from './agent.ts'
import { startWorkshop } from './app/server.ts'

/** Books a repair in the sample app. Throws unless the app's server has that booking and the agent saw its ticket. */
export async function bookRepair(agent: Agent): Promise<void> {
  const workshop = await startWorkshop()
  try {
    const tabId = await agent.open(workshop.url)
    await agent.call('fill', { tabId, selector: 'text=Your name', value: 'Ada' })
    await agent.call('select', { tabId, selector: 'select', value: 'Brake adjustment' })
    await agent.call('click', { tabId, selector: '[name=loan]' })
    const answer = await agent.call('click', { tabId, selector: 'text=Book', observe: '[role=status]' })

    const [booking, ...extra] = workshop.bookings
    if (
      !booking ||
      extra.length > 0 ||
      !isDeepStrictEqual(booking.fields, { name: 'Ada', repair: 'brakes', loan: 'on' })
    ) {
      throw new Error(
        `The app's server has other bookings than the one asked for: ${JSON.stringify(workshop.bookings)}`,
      )
    }
    if (!answer.includes(booking.ticket)) throw new Error(`The agent was not shown its ticket, ${booking.ticket}.`)
    console.log(`\nThe app's server confirms booking ${booking.ticket}: ${JSON.stringify(booking.fields)}`)
  } finally {
    workshop.close()
  }
}
