import axeFile from 'axe-core/axe.min.js?url'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import type { RankedFinding } from '../../../protocol/page-methods/developer.ts'
import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { requestFindings } from '../developer/request-findings.ts'
import type { PageDocument } from '../page/page-document.ts'
import { BLOCK_CODES } from '../policy/site-access.ts'
import { reading } from '../reading/frames.ts'
import { framesOnShow } from '../reading/page.ts'

type Audit = PageAnswer<'auditLayout'> & Pick<Output<'audit'>, 'metrics'>
type Auditor = (context: ToolContext, document: PageDocument) => Promise<Audit>

const MOST_FRAMES = 10
const FRAME_MS = 10_000
const BACKGROUND = 'The browser gives this background tab less priority. Times are a guide, not what a user sees.'

const AUDITORS: Record<Arguments<'audit'>['kind'], Auditor> = {
  async accessibility({ op }, document) {
    if (!(await document.call(op, 'hasAxe', null))) await op.do(() => document.script.inject(axeFile))
    return document.call(op, 'auditAccessibility', null)
  },
  layout: ({ op, tab }, document) => document.call(op, 'auditLayout', { isDevice: tab.emulation.hasTouchScreen }),
  async performance({ op, tab }, document) {
    const { resources, findings, ...measured } = await document.call(op, 'auditPerformance', null)
    const requests = requestFindings(tab.logs.readable, resources, new URL(document.address.url).origin)
    if (!(await op.do(() => chrome.tabs.get(tab.chromeId))).active) op.note(BACKGROUND)
    if (tab.preview) op.note('A preview bypasses the cache, and a dev build is slower than a release.')
    const masked = requests.map((finding) => ({
      ...finding,
      text: op.redactor.clip(finding.text, LIMITS.messageChars),
    }))
    return { ...measured, findings: [...findings, ...masked] }
  },
}

async function auditFrames(context: ToolContext, auditor: Auditor): Promise<Audit[]> {
  const { op, tab } = context
  const frames = await framesOnShow(context)
  const auditing = frames.slice(0, MOST_FRAMES).map(async (frame): Promise<Audit | undefined> => {
    const audited = op.within(FRAME_MS, auditor(context, frame))
    const audit = await audited.catch(ignoring(op, ...BLOCK_CODES, 'STALE_FRAME', 'FRAME_UNAVAILABLE'))
    if (!audit) return undefined
    return {
      findings: audit.findings.map((finding) => ({ ...finding, text: `${finding.text} (frame ${frame.frameId})` })),
      omissions: audit.omissions.map((omission) => `In frame ${frame.frameId}: ${omission}`),
    }
  })
  const audits = (await Promise.all(auditing)).flatMap((audit) => audit ?? [])
  const isAnyLeft = audits.length < frames.length || tab.documents.known.some(({ block }) => block)
  return isAnyLeft ? [...audits, { findings: [], omissions: ['Some frames were not checked.'] }] : audits
}

/** The worst few, and a sentence on how many more each rule has. */
function worstOf(all: RankedFinding[]): { worst: RankedFinding[]; more: string[] } {
  const ranked = all.toSorted((one, other) => other.weight - one.weight)
  const rules = [...Map.groupBy(ranked, ({ rule }) => rule)]
  // Each rule gets its first finding in before any gets its second.
  const turns = Array.from({ length: LIMITS.findingsOfRule }, (_, turn) => rules.flatMap(([, own]) => own[turn] ?? []))
  const chosen = new Set(turns.flat().slice(0, LIMITS.findings))
  const counts = rules.flatMap(([rule, own]) => {
    const left = own.reduce((sum, finding) => sum + (finding.others ?? 0) + Number(!chosen.has(finding)), 0)
    return left > 0 ? `${rule} ${left}` : []
  })
  return {
    worst: ranked.filter((finding) => chosen.has(finding)),
    more: counts.length > 0 ? [`Not listed: ${counts.join(', ')}.`] : [],
  }
}

export async function audit(context: ToolContext, { kind }: Arguments<'audit'>): Promise<Output<'audit'>> {
  const top = await reading(context, {}, (document) => AUDITORS[kind](context, document))
  const audits = [top, ...(kind === 'performance' ? [] : await auditFrames(context, AUDITORS[kind]))]
  const { worst, more } = worstOf(audits.flatMap(({ findings }) => findings))
  context.op.report({ partial: [...more, ...audits.flatMap(({ omissions }) => omissions)].join(' ') || undefined })
  return { findings: worst.map(({ rule, text, ref }) => ({ rule, text, ref })), metrics: top.metrics }
}
