import { basename } from 'node:path'
import { conversationNameSchema, type Join } from '../../protocol/client-link.ts'
import { ToolError } from '../../protocol/errors.ts'
import { normalizeSiteEntry } from '../../protocol/site-list.ts'
import { clip, foldSpace } from '../../protocol/text.ts'
import { findProject } from '../workspace/files/project.ts'

const LABEL_PART_CHARS = 40

export type MembershipOptions = {
  conversation?: string
  project?: string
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

/** What a client asks of the host when it joins. */
export async function describeMembership(options: MembershipOptions): Promise<Join> {
  const project = await findProject(options.project)
  const given = options.conversation === undefined ? undefined : checkName(options.conversation)
  const label = (given ? [given] : [options.clientName(), basename(project ?? '')])
    .map((part) => clip(foldSpace(part), LABEL_PART_CHARS))
    .filter(Boolean)
    .join(' · ')
  const name = given ?? options.defaultConversation?.(project)
  return { name, label, project, projectIsChosen: options.project !== undefined, allow: allowedSites(options) }
}
