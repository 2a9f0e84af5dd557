import type { VNode } from 'preact'
import { answererOf, type EntryBody, type TranscriptEntry } from '../../../protocol/chat.ts'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { CopyButton } from '../parts/copy-button.tsx'
import { Icon, type IconName } from '../parts/icon.tsx'
import { Notice, Words } from '../parts/notice.tsx'
import { Step } from '../timeline/step.tsx'
import { Markdown } from './markdown.tsx'
import { totalsText } from './totals.ts'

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
function Permission({ body: { title, detail, options, chosen } }: { body: Body<'permission'> }): VNode {
  const answer = options.find(({ id }) => id === chosen)?.label ?? 'Not answered'
  return (
    <>
      <div class="task">
        <Icon name="shield" />
        <span>{title}</span>
        <span class="mark">{chosen === undefined ? 'Waiting for you' : answer}</span>
      </div>
      {detail && chosen !== undefined && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it.
        <pre class="asked" tabIndex={0}>
          {detail}
        </pre>
      )}
    </>
  )
}

function SentAlong({ icon, text, hint = text }: { icon: IconName; text: string; hint?: string }): VNode {
  return (
    <span class="sent-page quiet" title={hint}>
      <Icon name={icon} />
      <span class="one-line">{text}</span>
    </span>
  )
}

function ChatNotice({ body: { level, text, end } }: { body: Body<'notice'> }): VNode {
  const totals = end && totalsText(end)
  return (
    <>
      {level === 'error' && <Notice text={text} />}
      {level === 'info' && text && (
        <p class="quiet aside">
          <Words text={text} />
        </p>
      )}
      {totals && <p class="quiet aside totals">{totals}</p>}
    </>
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
          {body.page && <SentAlong icon="globe" text={body.page.title || body.page.url} hint={body.page.url} />}
          {body.selection && <SentAlong icon="quote" text={body.selection} />}
          {body.files?.map((name) => (
            <SentAlong key={name} icon="clip" text={name} />
          ))}
        </>
      )
    case 'answer':
      return (
        <>
          <Markdown text={body.text} />
          <span class="copy-answer">
            <CopyButton text={body.text.trim()} label="Copy answer" />
          </span>
        </>
      )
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
      return <ChatNotice body={body} />
  }
}

export function ChatEntry(props: Props): VNode {
  const { body } = props.entry
  if (body.kind === 'step') return <Step conversation={props.conversation} step={body.step} />
  const answerer = answererOf(body)
  return (
    <li class="entry" data-kind={body.kind}>
      {contentOf(body, props.isLive)}
      {answerer && <div class="answerer one-line">{answerer}</div>}
    </li>
  )
}
