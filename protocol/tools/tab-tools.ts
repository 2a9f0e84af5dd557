import { z } from 'zod'
import { canonicalLocale, canonicalTimeZone, emulationSchema } from '../emulation.ts'
import { LIMITS } from '../limits.ts'
import { foldSpace } from '../text.ts'
import { ownText } from '../text-kinds.ts'
import { argument } from './argument.ts'
import { declare } from './declaration.ts'
import { asAction, dialog, inTab, locator, optionalLocator } from './fields.ts'
import { type Line, line, own } from './rendering.ts'

export const tabKindSchema = z.enum(['web', 'file', 'server'])
export type TabKind = z.infer<typeof tabKindSchema>

export const tabInfoSchema = z.object({
  tabId: ownText(),
  title: z.string(),
  url: z.string(),
  selected: z.boolean(),
  kind: tabKindSchema,
  thisPage: z.literal(true).optional(),
  discarded: z.literal(true).optional(),
  verified: z.boolean().optional(),
  outdated: z.literal(true).optional(),
})
export type TabInfo = z.infer<typeof tabInfoSchema>

const frameInfoSchema = z.object({
  frameId: ownText(),
  parentId: ownText().optional(),
  url: z.string(),
  state: z.enum(['ready', 'loading', 'failed']),
})
export type FrameInfo = z.infer<typeof frameInfoSchema>

const emulated = emulationSchema.shape
const reusedTab = argument(optionalLocator, 'navigate this tab in place of opening a new one', { isTab: true })

function tabRow(tab: TabInfo): Line {
  const marks = [
    tab.kind !== 'web' && `${tab.kind} preview`,
    tab.verified !== undefined && (tab.verified ? 'verified' : 'not verified'),
    tab.outdated && 'outdated',
    tab.thisPage && 'this page',
    tab.selected && 'selected',
    tab.discarded && 'discarded',
  ].filter(Boolean)
  const label = marks.length > 0 ? `${tab.tabId} (${marks.join(', ')})` : tab.tabId
  return line`${own(label)} ${foldSpace(`${tab.title} ${tab.url}`)}`
}

function frameRow({ frameId, parentId, state, url }: FrameInfo): string {
  return `${frameId}${parentId ? ` in ${parentId}` : ''} ${state} ${url}`
}

function hostAndPath({ url }: { url: string }): string {
  return url.replace(/^https?:\/\/|\/?[?#].*|\/$/g, '')
}

export const TAB_TOOLS = {
  list_tabs: declare({
    description: 'List your tabs.',
    effect: 'reads',
    risk: 'readOnly',
    example: '--json',
    shape: {},
    output: { tabs: z.array(tabInfoSchema) },
    render: { tabs: (tabs) => ({ facts: [tabs.length === 0 && line`no tabs; use open`], rows: tabs.map(tabRow) }) },
    withoutBrowser: { tabs: [] },
    icon: 'list',
    verbs: ['list', 'Listing', 'Listed'],
    summary: () => 'its tabs',
  }),
  list_frames: declare({
    description: "List a tab's frames.",
    effect: 'reads',
    risk: 'readOnly',
    example: 't1abc',
    shape: inTab,
    output: { frames: z.array(frameInfoSchema) },
    render: { frames: (frames) => ({ content: frames.map(frameRow) }) },
    icon: 'list',
    verbs: ['list', 'Listing', 'Listed'],
    summary: () => 'the frames',
  }),
  open: declare({
    description: 'Open a URL in a new tab, or in tabId. Returns the page with refs.',
    effect: 'navigates',
    risk: 'harmless',
    example: 'example.com',
    shape: {
      url: argument(locator, 'an http or https address; example.com will do', { isAddress: true }),
      tabId: reusedTab,
      ...asAction,
    },
    opensTab: true,
    icon: 'globe',
    verbs: ['open', 'Opening', 'Opened'],
    summary: hostAndPath,
  }),
  open_file: declare({
    description: "Preview a project's HTML, SVG or PDF file. After an edit, reload and inspect.",
    effect: 'navigates',
    risk: 'harmless',
    example: 'site/index.html',
    shape: {
      path: argument(locator, 'an HTML, SVG or PDF file, from the project root'),
      tabId: reusedTab,
      ...asAction,
    },
    prepared: { fileUrl: z.string() },
    opensTab: true,
    icon: 'file',
    verbs: ['preview', 'Previewing', 'Previewed'],
    summary: ({ path }) => path,
  }),
  open_server: declare({
    description: 'Preview a dev server (localhost:PORT), uncached.',
    effect: 'navigates',
    risk: 'harmless',
    example: 'localhost:3000',
    shape: {
      url: argument(locator, 'a loopback address with its port', { isAddress: true }),
      tabId: reusedTab,
      ...asAction,
    },
    opensTab: true,
    icon: 'globe',
    verbs: ['preview', 'Previewing', 'Previewed'],
    summary: hostAndPath,
  }),
  reload: declare({
    description: 'Reload, bypassing the cache.',
    effect: 'navigates',
    risk: 'harmless',
    example: "t1abc --observe '#total'",
    shape: { ...inTab, ...asAction },
    icon: 'reload',
    verbs: ['reload', 'Reloading', 'Reloaded'],
  }),
  go: declare({
    description: 'Go back or forward.',
    effect: 'navigates',
    risk: 'harmless',
    example: 't1abc back',
    shape: { ...inTab, to: argument(z.enum(['back', 'forward']), "which way in the tab's history"), ...asAction },
    icon: 'globe',
    verbs: ['go', 'Going', 'Went'],
    summary: ({ to }) => to,
  }),
  close_tab: declare({
    description: 'Close a tab.',
    effect: 'closes',
    risk: 'destructive',
    example: 't1abc',
    shape: { ...inTab, dialog },
    icon: 'close',
    verbs: ['close', 'Closing', 'Closed'],
    summary: (_, page) => (page?.title ? `the tab ${page.title}` : 'a tab'),
  }),
  resize: declare({
    description: 'Resize or emulate. tabId alone resets all.',
    effect: 'navigates',
    risk: 'harmless',
    example: 't1abc --device phone --network slow',
    shape: {
      ...inTab,
      width: argument(emulated.width, "the viewport's width in CSS pixels"),
      height: argument(emulated.height, "the viewport's height in CSS pixels"),
      colorScheme: argument(emulated.colorScheme, 'the scheme that the page is told to prefer'),
      device: argument(emulated.device, 'its screen, touch input and user agent'),
      media: argument(emulated.media, 'which styles apply'),
      locale: argument(emulated.locale, 'a language and its formats, such as de-DE', { isName: true }),
      timeZone: argument(emulated.timeZone, 'such as Asia/Tokyo', { isName: true }),
      network: argument(emulated.network, "the tab's connection"),
      ...asAction,
    },
    check: ({ locale, timeZone }) => {
      if (locale && !canonicalLocale(locale)) return 'needs a locale such as de-DE'
      return timeZone && !canonicalTimeZone(timeZone) ? 'needs a timeZone such as Asia/Tokyo or UTC' : undefined
    },
    icon: 'list',
    verbs: ['resize', 'Resizing', 'Resized'],
  }),
  ask_user: declare({
    description: 'Ask the user to act, as for a sign-in or captcha. On "waiting", repeat the call.',
    effect: 'reads',
    risk: 'readOnly',
    example: "t1abc 'Please sign in'",
    shape: {
      ...inTab,
      message: argument(z.string().trim().min(1).max(LIMITS.questionChars), 'what the user should do'),
    },
    output: { answer: z.enum(['done', 'declined', 'waiting']) },
    render: { answer: (answer) => ({ conclusion: line`answer: ${own(answer)}` }) },
    inFlow: () => true,
    icon: 'person',
    verbs: ['ask', 'Asking', 'Asked'],
    summary: ({ message }) => `you: ${message}`,
  }),
}
