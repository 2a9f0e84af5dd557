import { destinationOf } from '../../workspace/incoming-files.ts'
import type { HostPart } from './host-part.ts'

/** In the project's root, a name that a server chose could pass for a settings file or for an agent's instructions. */
const DEFAULT_FOLDER = 'downloads/'

export const prepareDownload: HostPart<'download'> = async ({ saveAs = DEFAULT_FOLDER }, { files, disk }) => ({
  destination: await destinationOf(files, disk, saveAs),
})
