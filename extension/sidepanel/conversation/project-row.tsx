import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'

/** The folder whose files the agent may preview and upload. It is picked once. */
export function ProjectRow({ conversation: { id, project } }: { conversation: ConversationView }): VNode {
  const { command } = useStore()
  const [path, setPath] = useState('')
  const pick = (typed: string): unknown =>
    !project && typed.trim() && command('pickProject', { conversationId: id, path: typed })
  return (
    <div class="project-row">
      <Icon name="folder" />
      <input
        type="text"
        aria-label="Project"
        placeholder="Project folder, if it needs files"
        title={project}
        spellcheck={false}
        autocomplete="off"
        readOnly={project !== undefined}
        value={project ?? path}
        onInput={(event) => setPath(event.currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && pick(event.currentTarget.value)}
      />
      {!project && path && <Button label="Use folder" onPress={() => pick(path)} />}
    </div>
  )
}
