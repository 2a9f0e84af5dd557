import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { declare } from './declaration.ts'
import { asAction, dialog, inTab, locator } from './fields.ts'

const side = z.int().min(100).max(4000).optional()

export const TAB_TOOLS = {
  list_tabs: declare({
    description: 'List your tabs.',
    effect: 'reads',
    verbs: ['list', 'Listing', 'Listed'],
    example: '--json',
    shape: {},
  }),
  list_frames: declare({
    description: "List a tab's frames.",
    effect: 'reads',
    verbs: ['list', 'Listing', 'Listed'],
    example: 't1abc',
    shape: inTab,
  }),
  open: declare({
    description: 'Open a URL in a new background tab, or in tabId. Returns the page, with a ref for each control.',
    effect: 'navigates',
    verbs: ['open', 'Opening', 'Opened'],
    example: 'example.com',
    shape: { url: locator, tabId: locator.optional(), ...asAction },
  }),
  open_file: declare({
    description: "Preview a project's HTML or SVG file. After an edit, reload and inspect.",
    effect: 'navigates',
    verbs: ['preview', 'Previewing', 'Previewed'],
    example: 'site/index.html',
    shape: { path: locator, tabId: locator.optional(), ...asAction },
  }),
  open_server: declare({
    description: 'Preview a running dev server (localhost:PORT), uncached and pinned to its origin.',
    effect: 'navigates',
    verbs: ['preview', 'Previewing', 'Previewed'],
    example: 'localhost:3000',
    shape: { url: locator, tabId: locator.optional(), ...asAction },
  }),
  reload: declare({
    description: 'Reload, bypassing the cache.',
    effect: 'navigates',
    verbs: ['reload', 'Reloading', 'Reloaded'],
    example: "t1abc --observe '#total'",
    shape: { ...inTab, ...asAction },
  }),
  go: declare({
    description: 'Go back or forward.',
    effect: 'navigates',
    verbs: ['go', 'Going', 'Went'],
    example: 't1abc back',
    shape: { ...inTab, to: z.enum(['back', 'forward']), ...asAction },
  }),
  close_tab: declare({
    description: 'Close a tab.',
    effect: 'closes',
    verbs: ['close', 'Closing', 'Closed'],
    example: 't1abc',
    shape: { ...inTab, dialog },
  }),
  resize: declare({
    description: 'Emulate a viewport size or colour scheme. tabId alone resets both.',
    effect: 'navigates',
    verbs: ['resize', 'Resizing', 'Resized'],
    example: 't1abc --width 390 --height 844',
    shape: { ...inTab, width: side, height: side, colorScheme: z.enum(['light', 'dark']).optional(), ...asAction },
  }),
  ask_user: declare({
    description: 'Ask the user to do something in a tab, such as a sign-in or captcha. On "waiting", repeat the call.',
    effect: 'reads',
    verbs: ['ask', 'Asking', 'Asked'],
    example: "t1abc 'Please sign in'",
    shape: { ...inTab, message: z.string().trim().min(1).max(LIMITS.questionChars) },
  }),
}
