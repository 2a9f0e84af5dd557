// Fills in order.html in a throwaway browser, so it needs no setup. Run it with `node examples/order.js`.
import { connect, TabreinsError } from 'tabreins'

const browser = await connect({ isolated: true, project: import.meta.dirname })
try {
  const { tabId, page } = await browser.openFile({ path: 'order.html' })
  console.log(page?.text)

  await browser.batch({
    tabId,
    steps: [
      { tool: 'fill', selector: 'text=Name', value: 'Ada' },
      { tool: 'select', selector: 'text=Seeds', value: 'Sunflower' },
    ],
  })
  const { observed } = await browser.click({ tabId, selector: 'text=Order', observe: 'output' })
  console.log(observed?.text)

  try {
    await browser.select({ tabId, selector: 'text=Seeds', value: 'Cactus' })
  } catch (error) {
    if (!(error instanceof TabreinsError && error.code === 'NO_SUCH_OPTION')) throw error
    console.log(`There is no Cactus, only ${error.result.error?.options?.join(' and ')}.`)
  }
} finally {
  await browser.close()
}
