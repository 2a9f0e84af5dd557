import { basename, win32 } from 'node:path'
import type { Remote } from '../../protocol/browser-link.ts'
import { conversationNameSchema, type Join } from '../../protocol/client-link.ts'
import { ToolError } from '../../protocol/errors.ts'
import { normalizeSiteEntry } from '../../protocol/site-list.ts'
import { clip, foldSpace } from '../../protocol/text.ts'
import type { Disk } from '../workspace/files/disk.ts'
import { findProject } from '../workspace/files/project.ts'

const LABEL_PART_CHARS = 40

export type MembershipOptions = {
  conversation?: string
  project?: string
  /** If it is not this process's. */
  workingDirectory?: string
  /** Asked if the working folder is no project. */
  otherProject?(): Promise<string | undefined>
  /** Set by a relay, for its client. */
  remote?: Remote & { disk: Disk }
  isolated?: boolean
  /** Sites that an isolated conversation may reach, beside those in the settings. */
  allow?: string[]
  /** Who is calling, for the tab group's title. Asked when joining, since an MCP client says so only once it runs. */
  clientName(): string
  /** The conversation to use when none is named. Without it, the client has one of its own. */
  defaultConversation?(project: string | undefined): string
}

export function checkName(name: string): string {
  const checked = conversationNameSchema.safeParse(name).data
  if (checked !== undefined) return checked
  throw new ToolError('INVALID_ARGUMENT', "A conversation's name is one line of 1 to 100 characters.")
}

function allowedSites({ allow = [], isolated }: MembershipOptions): string[] | undefined {
  if (allow.length === 0) return undefined
  if (!isolated)
    throw new ToolError(
      'INVALID_ARGUMENT',
      "allow is for isolated conversations. Add --isolated, or approve the site in the browser's side panel.",
    )
  return allow
    .flatMap((typed) => typed.split(/[\s,]+/).filter(Boolean))
    .map((typed) => {
      const site = normalizeSiteEntry(typed)
      if ('entry' in site) return site.entry
      throw new ToolError('INVALID_ARGUMENT', `allow: "${clip(typed, 80)}" ${site.problem}.`)
    })
}

export async function projectOf({
  project,
  workingDirectory,
  otherProject,
}: MembershipOptions): Promise<string | undefined> {
  const own = await findProject(project, workingDirectory)
  const other = own === undefined ? await otherProject?.() : undefined
  return other === undefined ? own : findProject(undefined, other)
}

/** What a client asks of the host when it joins. */
export async function describeMembership(options: MembershipOptions): Promise<Join> {
  const remote = options.remote && { machine: options.remote.machine, project: options.remote.project }
  const project = remote ? undefined : await projectOf(options)
  const folder = remote ? win32.basename(remote.project ?? '') : basename(project ?? '')
  const given = options.conversation === undefined ? undefined : checkName(options.conversation)
  const label = (given ? [given] : [options.clientName(), folder])
    .map((part) => clip(foldSpace(part), LABEL_PART_CHARS))
    .filter(Boolean)
    .join(' · ')
  const name = given ?? options.defaultConversation?.(project)
  return { name, label, project, remote, projectIsChosen: options.project !== undefined, allow: allowedSites(options) }
}
