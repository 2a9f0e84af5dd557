import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { FLOW_FILE } from '../format.ts'
import { gifOf } from './gif.ts'
import { escapeMarkup, seconds, type Trial } from './trial.ts'

const STYLE = `
  :root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; --good: light-dark(#15803d, #4ade80); --bad: light-dark(#b91c1c, #f87171) }
  body { max-width: 1100px; margin: 32px auto; padding: 0 16px }
  details { margin: 12px 0; padding: 10px 14px; border: 1px solid #8884; border-radius: 10px }
  summary { cursor: pointer; font-weight: 600 }
  small, .unreached { opacity: 0.65; font-weight: 400 }
  .passed { color: var(--good) }
  .failed { color: var(--bad) }
  ol { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 16px; padding: 0; list-style-position: inside }
  li.failed, li:focus-within { grid-column: 1 / -1 }
  img { display: block; max-width: 100%; margin-top: 6px; border: 1px solid #8884; border-radius: 6px }
  pre { padding: 10px; overflow-x: auto; white-space: pre-wrap; background: #8882; border-radius: 6px }`

function stepItem({ words, ms, picture }: Trial['steps'][number], hasFailed: boolean): string {
  const image = picture
    ? `<img tabindex="0" alt="The page after this step" src="data:image/png;base64,${escapeMarkup(picture)}">`
    : ''
  const kind = hasFailed ? 'failed' : ms === undefined ? 'unreached' : ''
  return `<li class="${kind}">${escapeMarkup(words)} <small>${ms === undefined ? 'not run' : `${ms} ms`}</small>${image}</li>`
}

function section({ file, name, ms, steps, failure }: Trial, gifName: string | undefined): string {
  const block = (title: string, text: string | undefined): string =>
    text ? `<h3>${title}</h3><pre>${escapeMarkup(text)}</pre>` : ''
  const verdict = failure ? 'failed' : 'passed'
  return [
    `<details${failure ? ' open' : ''}><summary><span class="${verdict}">${verdict}</span> ${escapeMarkup(name)} <small>${escapeMarkup(file)}, ${seconds(ms)} s</small></summary>`,
    failure && `<p class="failed">${failure.code}: ${escapeMarkup(failure.message)}</p>`,
    block('Diagnostics', failure?.diagnostics.join('\n')),
    `<ol>${steps.map((step, index) => stepItem(step, failure?.step === index + 1)).join('\n')}</ol>`,
    block('The page as text', failure?.view),
    gifName &&
      `<p><small>For a pull request, ${escapeMarkup(gifName)} beside this file has these pictures as an animation.</small></p>`,
    '</details>',
  ]
    .filter(Boolean)
    .join('\n')
}

/** Writes index.html, which needs no other file, and a GIF for each flow. Failures come first. */
export async function writeReport(folder: string, trials: Trial[]): Promise<string> {
  await mkdir(folder, { recursive: true })
  const sections: string[] = []
  const names = new Set<string>()
  for (const trial of trials.toSorted((one, other) => Number(!one.failure) - Number(!other.failure))) {
    const pictures = trial.steps.flatMap(({ picture }) => picture ?? [])
    const stem = trial.file
      .replace(FLOW_FILE, '')
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .toLowerCase()
      .slice(-100)
    const gifName = pictures.length > 0 ? `${names.has(stem) ? `${stem}-${sections.length}` : stem}.gif` : undefined
    names.add(stem)
    if (gifName) await writeFile(join(folder, gifName), gifOf(pictures))
    sections.push(section(trial, gifName))
  }
  const failed = trials.filter(({ failure }) => failure).length
  const title = `Flows: ${trials.length - failed} passed, ${failed} failed`
  const policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta http-equiv="Content-Security-Policy" content="${policy}">`
  const path = join(folder, 'index.html')
  await writeFile(
    path,
    `<!doctype html>\n<html lang="en">${head}<title>${title}</title><style>${STYLE}</style>\n<h1>${title}</h1>\n${sections.join('\n')}\n`,
  )
  return path
}
