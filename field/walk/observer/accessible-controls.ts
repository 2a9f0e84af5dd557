import type { Protocol } from 'devtools-protocol'
import type { Connection } from '../../stage/connection.ts'

export type AccessibleControl = { role: string; name: string; backendNodeId: number }

const CONTROL_ROLES = new Set([
  ...['button', 'link', 'tab', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option', 'treeitem'],
  ...['checkbox', 'radio', 'switch', 'textbox', 'searchbox', 'combobox', 'slider', 'spinbutton'],
  ...['DisclosureTriangle', 'ColorWell', 'Date', 'DateTime', 'InputTime', 'doc-backlink', 'doc-noteref'],
])

function isControl({ ignored, role, properties = [] }: Protocol.Accessibility.AXNode): boolean {
  const has = (wanted: string): boolean => properties.some(({ name, value }) => name === wanted && value.value)
  const isEditor = has('editable') && has('focusable') && role?.value !== 'RootWebArea'
  return !ignored && (CONTROL_ROLES.has(role?.value) || isEditor)
}

function framesFrom({ frame, childFrames = [] }: Protocol.Page.FrameTree): Protocol.Page.Frame[] {
  return [frame, ...childFrames.flatMap(framesFrom)]
}

/** The controls in Chrome's accessibility tree, of the top document and the frames in its process. */
export async function accessibleControls(connection: Connection): Promise<AccessibleControl[]> {
  const { frameTree } = await connection.send('Page.getFrameTree')
  const trees = await Promise.all(
    framesFrom(frameTree).map(({ id }) => connection.send('Accessibility.getFullAXTree', { frameId: id })),
  )
  return trees
    .flatMap(({ nodes }) => nodes.filter(isControl))
    .flatMap(({ role, name, backendDOMNodeId: backendNodeId }) =>
      backendNodeId ? { role: String(role?.value), name: String(name?.value ?? ''), backendNodeId } : [],
    )
}
