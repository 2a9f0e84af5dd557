import { readFile, rm, rmdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { writeFile } from 'atomically'
import type { Home } from '../../shared/home.ts'
import { quoteArgument } from '../../shared/shell.ts'
import { commandPath } from '../install/launcher.ts'
import { SERVER_NAME } from './catalog.ts'

const OUR_MARK = '<!-- tabreins setup rewrites this file. Remove this line to keep changes of your own. -->\n'

/** By these last lines we know a skill that we wrote, and for which home. */
function closingLine(home: Home): string {
  return `\nIf \`tabreins\` is not on the PATH, run it as ${quoteArgument(commandPath(home))}.\n\n${OUR_MARK}`
}

function fileIn(skills: string): string {
  return join(skills, SERVER_NAME, 'SKILL.md')
}

/** One that the user has put there stays. Returns whether it wrote one. */
export async function installSkill(skills: string, home: Home): Promise<boolean> {
  const there = await readFile(fileIn(skills), 'utf8').catch(() => undefined)
  if (there !== undefined && !there.endsWith(OUR_MARK)) return false
  await writeFile(fileIn(skills), (await readFile(join(import.meta.dirname, 'SKILL.md'), 'utf8')) + closingLine(home))
  return true
}

/** Returns the file, if it removed one. */
export async function removeSkill(skills: string, home: Home): Promise<string | undefined> {
  const file = fileIn(skills)
  if (!(await readFile(file, 'utf8').catch(() => '')).endsWith(closingLine(home))) return undefined
  await rm(file)
  // This fails if the user has added files.
  await rmdir(dirname(file)).catch(() => {})
  return file
}
