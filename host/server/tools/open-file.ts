import type { HostPart } from './host-part.ts'

export const prepareOpenFile: HostPart<'open_file'> = async ({ path }, { previews }) => ({
  prepared: { fileUrl: await previews.urlOf(path) },
})
