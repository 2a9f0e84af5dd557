import type { TurnEnd } from '../../../protocol/chat.ts'

export function durationText(ms: number): string {
  const seconds = Math.round(ms / 1000)
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`
}

/** How long a turn took, and its tokens if the agent has told of them. */
export function totalsText({ ms, tokens }: TurnEnd): string {
  const count = (number: number): string => number.toLocaleString('en')
  const cached = tokens?.cached ? ` (${count(tokens.cached)} cached)` : ''
  const used = tokens && `${count(tokens.input)} tokens in${cached}, ${count(tokens.output)} out`
  return [ms !== undefined && durationText(Math.max(ms, 1000)), used].filter(Boolean).join(' · ')
}
