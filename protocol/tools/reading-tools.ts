import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { declare } from './declaration.ts'
import { inFrame, inTab, locator, offset } from './fields.ts'

export const READING_TOOLS = {
  inspect: declare({
    description:
      'Show visible text and controls with refs. query finds lines and rows anywhere on the page; offset pages; selectors adds CSS selectors.',
    effect: 'reads',
    verbs: ['look at', 'Looking at', 'Looked at'],
    example: 't1abc --query invoice',
    shape: {
      ...inTab,
      selector: locator.optional(),
      query: locator.optional(),
      offset,
      limit: z.int().min(1).max(10_000).optional(),
      selectors: z.boolean().optional(),
      ...inFrame,
    },
  }),
  observe: declare({
    description: "Read one element's text, value and state.",
    effect: 'reads',
    verbs: ['check', 'Checking', 'Checked'],
    example: "t1abc '#total'",
    shape: { ...inTab, selector: locator, ...inFrame },
  }),
  read: declare({
    description: 'Read the content as Markdown.',
    effect: 'reads',
    verbs: ['read', 'Reading', 'Read'],
    example: 't1abc --selector article',
    shape: {
      ...inTab,
      selector: locator.optional(),
      offset,
      maxChars: z.int().min(1).max(LIMITS.mostReadChars).optional(),
      ...inFrame,
    },
  }),
  wait_for: declare({
    description: 'Wait until a selector or text is visible (or hidden), or the URL contains url.',
    effect: 'reads',
    verbs: ['wait for', 'Waiting for', 'Waited for'],
    example: "t1abc --text 'Order placed'",
    shape: {
      ...inTab,
      selector: locator.optional(),
      text: locator.optional(),
      url: locator.optional(),
      state: z.enum(['visible', 'hidden']).optional(),
      timeoutMs: z.int().min(0).max(LIMITS.waitForMs).optional(),
      ...inFrame,
    },
    check: ({ selector, text, url }) => (selector || text || url ? undefined : 'needs selector, text or url'),
  }),
  logs: declare({
    description: 'Recent console lines and requests.',
    effect: 'reads',
    verbs: ['read', 'Reading', 'Read'],
    example: 't1abc --kind console',
    shape: {
      ...inTab,
      kind: z.enum(['console', 'network']).optional(),
      query: locator.optional(),
      limit: z.int().min(1).max(LIMITS.logEntries).optional(),
    },
  }),
  screenshot: declare({
    description: 'Capture the viewport (gives a token for point), an element or the full page.',
    effect: 'reads',
    verbs: ['take', 'Taking', 'Took'],
    example: 't1abc --save-as shots/home.png',
    shape: {
      ...inTab,
      selector: locator.optional(),
      fullPage: z.boolean().optional(),
      saveAs: locator.optional(),
      ...inFrame,
    },
    check: ({ selector, fullPage }) => (selector && fullPage ? 'takes selector or fullPage, not both' : undefined),
  }),
}
