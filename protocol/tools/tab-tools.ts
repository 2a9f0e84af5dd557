import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { declare } from './declaration.ts'
import { asAction, dialog, inTab, locator } from './fields.ts'

const side = z.int().min(100).max(4000).optional()

export const TAB_TOOLS = {
  list_tabs: declare({ description: 'List your tabs.', effect: 'reads', shape: {} }),
  list_frames: declare({ description: "List a tab's frames.", effect: 'reads', shape: inTab }),
  open: declare({
    description: 'Open a URL in a new background tab, or in tabId. Returns the page, with a ref for each control.',
    effect: 'navigates',
    shape: { url: locator, tabId: locator.optional(), ...asAction },
  }),
  open_file: declare({
    description: "Preview a project's HTML or SVG file. After an edit, reload and inspect.",
    effect: 'navigates',
    shape: { path: locator, tabId: locator.optional(), ...asAction },
  }),
  open_server: declare({
    description: 'Preview a running dev server (localhost:PORT), uncached and pinned to its origin.',
    effect: 'navigates',
    shape: { url: locator, tabId: locator.optional(), ...asAction },
  }),
  reload: declare({
    description: 'Reload, bypassing the cache.',
    effect: 'navigates',
    shape: { ...inTab, ...asAction },
  }),
  go: declare({
    description: 'Go back or forward.',
    effect: 'navigates',
    shape: { ...inTab, to: z.enum(['back', 'forward']), ...asAction },
  }),
  close_tab: declare({ description: 'Close a tab.', effect: 'closes', shape: { ...inTab, dialog } }),
  resize: declare({
    description: 'Emulate a viewport size or colour scheme. tabId alone resets both.',
    effect: 'navigates',
    shape: { ...inTab, width: side, height: side, colorScheme: z.enum(['light', 'dark']).optional(), ...asAction },
  }),
  ask_user: declare({
    description: 'Ask the user to do something in a tab, such as a sign-in or captcha. On "waiting", repeat the call.',
    effect: 'reads',
    shape: { ...inTab, message: z.string().trim().min(1).max(LIMITS.questionChars) },
  }),
}
