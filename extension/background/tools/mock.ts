import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Mock } from '../../../protocol/tools/developer-tools.ts'
import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import { requireChangeable } from '../consent/look-only.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { requireDeveloperTab } from '../developer/developer-tab.ts'

/** A mock replaces the one for the same requests. One that would do nothing only removes that. */
function changed(mocks: Mock[], given: Mock): Mock[] {
  const { url, method, status, body, delayMs, fail } = given
  const others = mocks.filter((one) => one.url !== url || one.method?.toUpperCase() !== method?.toUpperCase())
  if (status !== undefined || body !== undefined || delayMs || fail) return [...others, given]
  if (!url && !method) return []
  if (others.length < mocks.length) return others
  throw new ToolError('INVALID_ARGUMENT', 'mock needs status, body, delayMs or fail. There is no such mock to remove.')
}

export async function mock(context: ToolContext, { tabId: _, ...given }: Arguments<'mock'>): Promise<Output<'mock'>> {
  const { op, tab } = context
  requireDeveloperTab(context)
  const mocks = changed(tab.overrides.mocks, given)
  if (mocks.includes(given)) requireChangeable(context, tab.documents.top?.addresses ?? [])
  if (mocks.length > LIMITS.mocks || mocks.reduce((sum, { body = '' }) => sum + body.length, 0) > LIMITS.mockChars)
    throw new ToolError('TOO_LARGE', 'A tab takes at most 20 mocks, with 1 MB of bodies in all. Remove some first.')
  // Without the debugger nothing would be mocked.
  if (mocks.includes(given)) await tab.attachment.require(op)
  await op.do(() => tab.overrides.setMocks(mocks))
  return { text: tab.overrides.mockLines.join('\n') || 'no mocks' }
}
