import { execFileSync } from 'node:child_process'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { CDPSession } from 'puppeteer-core'
import { Agent } from '../demo/agent.ts'
import { startWorkshop } from '../demo/app/server.ts'
import { Animation } from './lib/animation.ts'
import { bundle } from './lib/bundle.ts'
import { PanelCamera } from './lib/panel-camera.ts'
import { provideBrowser } from './lib/provision.ts'
import { ROOT } from './lib/root.ts'
import { LOOPBACK_NAMES_ONLY, startScratchBrowser } from './lib/scratch-browser.ts'

const [WIDTH, HEIGHT, MARGIN] = [380, 700, 32]
const PICTURE = join(ROOT, 'docs/panel.png')
const ANIMATION = join(ROOT, 'docs/demo.gif')
/** The extension asks nothing in a browser that calls itself headless. Here the script answers. */
const ATTENDED = '--user-agent=Chrome'
const QUESTION = '.question:not(:has(:disabled, [aria-disabled=true]))'

type Scene = (agent: Agent, camera: PanelCamera, url: string, browser: CDPSession) => Promise<void>

/** The agent books a repair in the sample app, and asks for help on the way. Gives two pictures of the panel. */
async function playScene(agent: Agent, camera: PanelCamera, url: string): Promise<string[]> {
  const tabId = await agent.open(url)
  await writeFile('prices.html', '<title>Price list</title><h1>Prices</h1><p>Brake adjustment: 18')
  await agent.call('open_file', { path: 'prices.html' })
  await camera.press('Bicycle workshop')
  await agent.call('fill', { tabId, selector: 'text=Your name', value: 'Ada' })
  await agent.call('select', { tabId, selector: 'select', value: 'Brake adjustment' })

  const asking = agent.call('ask_user', { tabId, message: 'The form is filled in. Please check it before I book.' })
  await camera.untilShown(QUESTION)
  const waiting = await camera.shoot(WIDTH, HEIGHT, 'dark')
  await camera.press('Done')
  await asking

  await agent.call('resize', { tabId, width: 480, height: 320 })
  await agent.call('screenshot', { tabId })
  await agent.call('click', { tabId, selector: 'text=Book' })
  await camera.untilShown('.step:has(img) + .step .duration')
  await camera.untilShown('.state[data-state=idle]')
  return [await camera.shoot(WIDTH, HEIGHT, 'light'), waiting]
}

async function writeAnimation(agent: Agent, camera: PanelCamera, url: string, browser: CDPSession): Promise<void> {
  const tabId = await agent.open(url)
  const animation = await Animation.of(camera, browser, url)
  const frame = async (caption: string, steps: number): Promise<void> => {
    await camera.untilShown(`.step:nth-child(${steps} of .step) .duration`)
    await animation.add(caption)
  }
  await frame('The agent opens a tab of its own, in your browser.', 3)
  await agent.call('fill', { tabId, selector: 'text=Your name', value: 'Ada' })
  await frame('The side panel lists each step.', 4)
  await agent.call('select', { tabId, selector: 'select', value: 'Brake adjustment' })
  await frame('You can stop or pause it at any time.', 5)
  const asking = agent.call('ask_user', { tabId, message: 'Please check the form before I book.' })
  await camera.untilShown(QUESTION)
  await animation.add('It can ask for your help.')
  await camera.press('Done')
  await asking
  await agent.call('click', { tabId, selector: 'text=Book' })
  await frame('Each action tells the agent what changed.', 7)
  await writeFile(ANIMATION, await animation.toGif())
}

async function writeSideBySide(camera: PanelCamera, pictures: string[]): Promise<void> {
  const frame = `width:${WIDTH}px; border-radius:14px; box-shadow:0 0 0 1px #0002, 0 8px 24px #0003`
  const images = pictures.map((picture) => `<img src="${picture}" style="${frame}">`).join('')
  await camera.replaceWith(
    `<body style="display:flex; gap:${MARGIN}px; margin:${MARGIN}px; background:#dfe9e5">${images}</body>`,
  )
  const both = await camera.shoot(2 * WIDTH + 3 * MARGIN, HEIGHT + 2 * MARGIN, 'light')
  await writeFile(PICTURE, (await fetch(both)).body ?? '')
}

/** Each scene gets a new browser. */
async function stage(scene: Scene, cli: string, scratch: string): Promise<void> {
  const at = (path: string): string => join(scratch, path)
  const env = { ...process.env, TABREINS_HOME: at('home') }
  execFileSync(process.execPath, [cli, 'setup', '--user-data-dir', at('profile')], { env })
  // The agent's working folder is its project, and a part of the conversation's name.
  await mkdir(at('workshop'))
  process.chdir(at('workshop'))

  const flags = [LOOPBACK_NAMES_ONLY, ATTENDED, '--hide-scrollbars']
  const browser = await startScratchBrowser({
    executable: await provideBrowser(),
    profile: at('profile'),
    headless: true,
    flags,
  })
  const workshop = await startWorkshop()
  const agent = new Agent()
  try {
    await browser.installExtension(at('home/extension'))
    await agent.connect(cli, at('home'))
    const session = await browser.target().createCDPSession()
    await scene(agent, await PanelCamera.open(session), workshop.url, session)
  } finally {
    process.chdir(ROOT)
    workshop.close()
    await agent.close()
    await browser.close()
  }
}

const folder = await mkdtemp(join(tmpdir(), 'tabreins-screenshot-'))
try {
  await bundle(join(folder, 'dist'))
  const writePicture: Scene = async (agent, camera, url) => writeSideBySide(camera, await playScene(agent, camera, url))
  for (const scene of [writePicture, writeAnimation])
    await stage(scene, join(folder, 'dist/host/cli.js'), await mkdtemp(join(folder, 's')))
} finally {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 })
}
console.log(`\nWrote ${PICTURE} and ${ANIMATION}`)
