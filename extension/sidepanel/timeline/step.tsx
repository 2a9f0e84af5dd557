import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import type { StepDetails, TimelineStep } from '../../../protocol/timeline.ts'
import { declarationOf, isToolName } from '../../../protocol/tools/index.ts'
import { Button } from '../parts/button.tsx'
import { Icon, type IconName } from '../parts/icon.tsx'
import { Words } from '../parts/notice.tsx'
import { useDetails } from '../store/steps.ts'
import { useStore } from '../store/store.ts'

const BLOCKED = { popups: 'A popup was blocked.', downloads: 'A download was blocked.' }

function iconOf({ tool, durationMs, errorCode }: TimelineStep): IconName {
  if (durationMs === undefined) return 'spinner'
  if (errorCode) return 'alert'
  return isToolName(tool) ? declarationOf(tool).icon : 'list'
}

function duration(ms: number): string {
  return ms < 1_000 ? `${ms} ms` : `${(ms / 1_000).toFixed(1)} s`
}

function Details({ step, details }: { step: TimelineStep; details: StepDetails | null | undefined }): VNode {
  return (
    <div class="details">
      <p class="quiet">
        {[step.tool, new Date(step.startedAt).toLocaleTimeString(), step.errorCode].filter(Boolean).join(' · ')}
      </p>
      {details === null && <p class="quiet">No details are on record.</p>}
      {details?.call && <pre>{details.call}</pre>}
      {details?.outcome && <p class="outcome">{step.errorCode ? <Words text={details.outcome} /> : details.outcome}</p>}
    </div>
  )
}

type Props = { conversation: ConversationView; step: TimelineStep }

function Events({ conversation: { id, grants, state }, step }: Props): VNode {
  const { command } = useStore()
  const rows = step.events?.map(({ text, url, blocked }) => {
    const isAllowed = grants.some(({ kind }) => kind === blocked)
    return (
      <div key={`${text} ${url}`} class="event">
        <p>
          <Words text={blocked ? BLOCKED[blocked] : text} />
        </p>
        {url && (
          <p class="quiet one-line" title={url}>
            {url}
          </p>
        )}
        {isAllowed && (
          <span class="mark" data-tone="good">
            Allowed from now on
          </span>
        )}
        {blocked && !isAllowed && state !== 'ended' && (
          <Button
            label="Allow for this conversation"
            onPress={() => command('grant', { conversationId: id, kind: blocked })}
          />
        )}
      </div>
    )
  })
  return <>{rows}</>
}

function SavedFile({ conversationId, path }: { conversationId: string; path: string }): VNode {
  const { command } = useStore()
  const open = (isFolder: boolean): unknown => command('openSaved', { conversationId, path, isFolder })
  const name = path.split(/[/\\]/).at(-1)
  return (
    <div class="saved-file">
      <span class="one-line" title={path}>
        {name}
      </span>
      <Button look="quiet" label="Open" name={`Open ${name}`} onPress={() => open(false)} />
      <Button look="icon" icon="folder" label="Show its folder" onPress={() => open(true)} />
    </div>
  )
}

export function Step({ conversation, step }: Props): VNode {
  const [isOpen, setOpen] = useState(false)
  const details = useDetails(conversation.id, step, isOpen || step.hasThumbnail === true)
  const row = useRef<HTMLLIElement>(null)
  const hasDetails = details !== undefined
  useLayoutEffect(() => {
    if (isOpen) row.current?.scrollIntoView({ block: 'nearest' })
  }, [isOpen, hasDetails])
  return (
    <li ref={row} class="step" data-failed={step.errorCode !== undefined}>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name={iconOf(step)} />
        <span class="words">{step.text}</span>{' '}
        {step.durationMs !== undefined && <span class="quiet duration">{duration(step.durationMs)}</span>}
      </button>
      {details?.thumbnail && <img src={details.thumbnail} alt="What the agent saw" />}
      {step.savedPath && <SavedFile conversationId={conversation.id} path={step.savedPath} />}
      <Events conversation={conversation} step={step} />
      {isOpen && <Details step={step} details={details} />}
    </li>
  )
}
