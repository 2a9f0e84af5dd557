import type { VNode } from 'preact'
import type { EntryBody, TranscriptEntry } from '../../../protocol/chat.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Icon, type IconName } from '../parts/icon.tsx'
import { Notice, Words } from '../parts/notice.tsx'
import { Step } from '../timeline/step.tsx'
import { Markdown } from './markdown.tsx'

type Body<Kind> = Extract<EntryBody, { kind: Kind }>
type Status = Body<'tool'>['status']

const STATUSES: Record<Status, { icon: IconName; words: string }> = {
  pending: { icon: 'ring', words: 'Not done' },
  in_progress: { icon: 'spinner', words: 'Under way' },
  completed: { icon: 'check', words: 'Done' },
  failed: { icon: 'alert', words: 'Failed' },
}

function Task({ text, status, isLive }: { text: string; status: Status; isLive: boolean }): VNode {
  const shown = status === 'in_progress' && !isLive ? 'pending' : status
  return (
    <div class="task" data-status={shown}>
      <span role="img" aria-label={STATUSES[shown].words}>
        <Icon name={STATUSES[shown].icon} />
      </span>
      <span>{text}</span>
    </div>
  )
}

/** While it waits, the conversation's question card asks it. */
function Permission({ body: { title, options, chosen } }: { body: Body<'permission'> }): VNode {
  const answer = options.find(({ id }) => id === chosen)?.label ?? 'Not answered'
  return (
    <div class="task">
      <Icon name="shield" />
      <span>{title}</span>
      <span class="mark">{chosen === undefined ? 'Waiting for you' : answer}</span>
    </div>
  )
}

type Props = {
  conversation: ConversationView
  entry: TranscriptEntry
  /** It belongs to the turn that is running. */
  isLive: boolean
}

function contentOf(body: Exclude<EntryBody, { kind: 'step' }>, isLive: boolean): VNode {
  switch (body.kind) {
    case 'user':
      return (
        <>
          <p dir="auto">{body.text}</p>
          {body.page && (
            <span class="sent-page quiet" title={body.page.url}>
              <Icon name="globe" />
              <span class="one-line">{body.page.title || body.page.url}</span>
            </span>
          )}
        </>
      )
    case 'answer':
      return <Markdown text={body.text} />
    case 'thought':
      return (
        <details>
          <summary>
            <Icon name="unfold" />
            Thoughts
          </summary>
          <Markdown text={body.text} />
        </details>
      )
    case 'tool':
      return <Task text={body.title} status={body.status} isLive={isLive} />
    case 'plan':
      return (
        <div class="card">
          <h3 class="quiet">Plan</h3>
          {body.items.map(({ text, status }, index) => (
            <Task key={index} text={text} status={status} isLive={isLive} />
          ))}
        </div>
      )
    case 'permission': {
      const shown = isLive ? body : { ...body, chosen: body.chosen ?? null }
      return <Permission body={shown} />
    }
    case 'notice':
      if (body.level === 'error') return <Notice text={body.text} />
      return (
        <p class="quiet aside">
          <Words text={body.text} />
        </p>
      )
  }
}

export function ChatEntry(props: Props): VNode {
  const { body } = props.entry
  if (body.kind === 'step') return <Step conversation={props.conversation} step={body.step} />
  return (
    <li class="entry" data-kind={body.kind}>
      {contentOf(body, props.isLive)}
    </li>
  )
}
