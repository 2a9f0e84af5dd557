import type { Hooks } from './hooks.ts'

// Code editors draw only the lines in view. Each leaves a way from its element to its whole text.

type Editor = { getValue(): unknown; getDomNode?(): unknown }
type View = { view?: { state?: { doc?: object } } }
type EditorElement = { CodeMirror?: Editor; env?: { editor?: Editor }; cmTile?: View; cmView?: View }
type MonacoGlobal = { monaco?: { editor?: { getEditors?(): Editor[] } } }

function textOf(element: EditorElement): unknown {
  const doc = (element.cmTile ?? element.cmView)?.view?.state?.doc
  if (doc) return doc.toString()
  const listed = (): Editor | undefined =>
    (window as MonacoGlobal).monaco?.editor?.getEditors?.().find((editor) => editor.getDomNode?.() === element)
  return (element.CodeMirror ?? element.env?.editor ?? listed())?.getValue()
}

export function answerEditors(hooks: Hooks): void {
  hooks.on('model', (event) => {
    try {
      const text = textOf(event.composedPath()[0] as EditorElement)
      if (typeof text === 'string') hooks.tell('reply', text)
    } catch {
      // Then the drawn lines are all that we know, and no error of ours goes to the page's console.
    }
  })
}
