import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ConversationView } from '../../../protocol/panel-link.ts'
import { Button } from '../parts/button.tsx'
import { Icon } from '../parts/icon.tsx'
import { useStore } from '../store/store.ts'

/** The folder whose files the agent may preview and upload. */
export function ProjectRow({ conversation: { id, project = '' } }: { conversation: ConversationView }): VNode {
  const { command } = useStore()
  /** Undefined while the box shows the project as it is. */
  const [typed, setTyped] = useState<string>()
  const pick = async (path: string): Promise<void> => {
    if ((await command('pickProject', { conversationId: id, path })) !== undefined) setTyped(undefined)
  }
  return (
    <div class="project-row" data-project={project || undefined}>
      <Icon name="folder" />
      <input
        type="text"
        aria-label="Project"
        placeholder="Project folder, if it needs files"
        title={project}
        spellcheck={false}
        autocomplete="off"
        value={typed ?? project}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === 'Escape') setTyped(undefined)
          if (event.key === 'Enter' && !event.isComposing) void pick(event.currentTarget.value)
        }}
      />
      {typed !== undefined && typed !== project && (
        <Button label={typed.trim() ? 'Use folder' : 'Use none'} onPress={() => pick(typed)} />
      )}
    </div>
  )
}
