import { handleFor } from './file-handles.ts'
import type { Hooks } from './hooks.ts'
import { type Line, refusal, type Turn } from './turn.ts'

// The pickers of the File System Access API are windows of the operating system, which the agent cannot see into.

type PickerOptions = {
  multiple?: boolean
  suggestedName?: string
  excludeAcceptAllOption?: boolean
  types?: { accept?: Record<string, string | string[]> }[]
}
type Picker = (line: Line, options: PickerOptions) => Promise<unknown>

function cancelled(): Promise<never> {
  return refusal('The user aborted a request.', 'AbortError')
}

/** Each media type, followed by its endings. */
function acceptedBy({ types = [] }: PickerOptions): string[] {
  return types.flatMap(({ accept = {} }) => Object.entries(accept).flat(2))
}

/** `upload` serves the chooser of a file input, so it is given one. */
function filesFrom(input: HTMLInputElement, options: PickerOptions): Promise<File[]> {
  input.type = 'file'
  input.multiple = options.multiple === true
  if (options.excludeAcceptAllOption) input.accept = acceptedBy(options).join()
  return new Promise((resolve) => {
    input.onchange = () => resolve([...(input.files ?? [])])
    input.oncancel = () => resolve(cancelled())
    input.click()
  })
}

export function guardFilePickers(hooks: Hooks, turn: Turn): void {
  const replace = (name: string, picker: Picker): void =>
    hooks.around(window as unknown as Record<string, unknown>, name, (call, args) => {
      const line = turn.lineOf(window)
      // Without a click or key behind it, the browser refuses the call itself.
      return line?.isAgents && navigator.userActivation.isActive ? picker(line, args[0] ?? {}) : call()
    })
  const maySave = (name: string): boolean => {
    const line = turn.lineOf(window)
    return !line?.isAgents || line.tell('save', name)
  }
  // Held here, because the input is in no document.
  let input: HTMLInputElement | undefined
  replace('showOpenFilePicker', async (line, options) => {
    if (!line.tell('pickFile')) return cancelled()
    input = document.createElement('input')
    return (await filesFrom(input, options)).map((file) => handleFor(file, maySave))
  })
  replace('showSaveFilePicker', async (_line, options) => {
    const ending = acceptedBy(options).find((accepted) => accepted.startsWith('.')) ?? ''
    const name = options.suggestedName || `download${ending}`
    return maySave(name) ? handleFor(new File([], name), maySave) : cancelled()
  })
  replace('showDirectoryPicker', (line) => {
    line.tell('keptShut', 'folder')
    return cancelled()
  })
}
