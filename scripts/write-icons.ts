import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import puppeteer from 'puppeteer-core'
import { provideBrowser } from './lib/provision.ts'
import { ROOT } from './lib/root.ts'

// Chrome takes no SVG as an extension's icon, so the PNG files are drawn from icon.svg and committed.
const folder = join(ROOT, 'extension/icons')
const browser = await puppeteer.launch({
  executablePath: await provideBrowser(),
  args: process.getuid?.() === 0 ? ['--no-sandbox'] : [],
})
try {
  const page = await browser.newPage()
  await page.setContent(`<body style="margin: 0; display: grid">${await readFile(join(folder, 'icon.svg'), 'utf8')}`)
  for (const size of [16, 32, 48, 128]) {
    await page.setViewport({ width: size, height: size })
    await page.screenshot({ path: `${folder}/icon-${size}.png`, omitBackground: true })
  }
} finally {
  await browser.close()
}
