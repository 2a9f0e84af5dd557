import { pathRefused } from '../../workspace/files/project.ts'
import type { HostPart } from './host-part.ts'

export const prepareExtract: HostPart<'extract'> = async ({ saveAs }, { files, disk }) => {
  if (saveAs === undefined) return {}
  if (!/\.(csv|json)$/i.test(saveAs))
    throw pathRefused(saveAs, 'does not name a format for rows. End it in .csv or .json')
  await files.saved.check(disk, saveAs)
  return { destination: { path: saveAs } }
}
