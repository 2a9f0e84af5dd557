import type { Hooks } from './hooks.ts'

// Code editors draw only the lines in view. Each leaves a way from its element to its whole text.

/** Lines and columns count from 0. */
type Span = [line: number, column: number, endLine: number, endColumn: number]
/** `replace` does nothing in an editor that is read-only. */
type Model = { text(): unknown; select(span: Span): unknown; replace(text: string): unknown }

type CodeMirror6 = {
  state: { doc: { line(number: number): { from: number } }; readOnly: boolean; replaceSelection(text: string): object }
  dispatch(...changes: object[]): void
}
type CodeMirror5 = {
  getValue(): unknown
  isReadOnly(): boolean
  setSelection(from: object, to: object): void
  replaceSelection(text: string, collapse: string, origin: string): void
}
type Ace = {
  getValue(): unknown
  getReadOnly(): boolean
  getSelectionRange(): object
  scrollToLine(line: number, isCentred: boolean): void
  selection: { setRange(range: object): void }
  session: { replace(range: object, text: string): void }
}
type Monaco = {
  getValue(): unknown
  getDomNode(): unknown
  getSelection(): object
  setSelection(range: object): void
  revealLine(line: number): void
  executeEdits(source: string, edits: object[]): void
  pushUndoStop(): void
}
type View = { view?: CodeMirror6 }
type EditorElement = { CodeMirror?: CodeMirror5; env?: { editor?: Ace }; cmTile?: View; cmView?: View }
type MonacoGlobal = { monaco?: { editor?: { getEditors?(): Monaco[] } } }

function ofCodeMirror6(view: CodeMirror6): Model {
  const offset = (line: number, column: number): number => view.state.doc.line(line + 1).from + column
  return {
    text: () => view.state.doc.toString(),
    select: (span) =>
      view.dispatch({
        selection: { anchor: offset(span[0], span[1]), head: offset(span[2], span[3]) },
        scrollIntoView: true,
      }),
    replace: (text) =>
      view.state.readOnly || view.dispatch(view.state.replaceSelection(text), { userEvent: 'input.paste' }),
  }
}

function ofCodeMirror5(editor: CodeMirror5): Model {
  return {
    text: () => editor.getValue(),
    select: (span) => editor.setSelection({ line: span[0], ch: span[1] }, { line: span[2], ch: span[3] }),
    replace: (text) => editor.isReadOnly() || editor.replaceSelection(text, 'end', 'paste'),
  }
}

function ofAce(editor: Ace): Model {
  return {
    text: () => editor.getValue(),
    select: (span) => {
      editor.selection.setRange({ start: { row: span[0], column: span[1] }, end: { row: span[2], column: span[3] } })
      editor.scrollToLine(span[0], true)
    },
    replace: (text) => editor.getReadOnly() || editor.session.replace(editor.getSelectionRange(), text),
  }
}

function ofMonaco(editor: Monaco): Model {
  return {
    text: () => editor.getValue(),
    select: (span) => {
      editor.setSelection({
        startLineNumber: span[0] + 1,
        startColumn: span[1] + 1,
        endLineNumber: span[2] + 1,
        endColumn: span[3] + 1,
      })
      editor.revealLine(span[0] + 1)
    },
    replace: (text) => {
      editor.pushUndoStop()
      editor.executeEdits('paste', [{ range: editor.getSelection(), text }])
    },
  }
}

function modelOf(element: EditorElement): Model | undefined {
  const view = (element.cmTile ?? element.cmView)?.view
  if (view?.state?.doc) return ofCodeMirror6(view)
  if (element.CodeMirror) return ofCodeMirror5(element.CodeMirror)
  if (element.env?.editor) return ofAce(element.env.editor)
  const monaco = (window as MonacoGlobal).monaco?.editor
    ?.getEditors?.()
    .find((editor) => editor.getDomNode?.() === element)
  return monaco && ofMonaco(monaco)
}

export function answerEditors(hooks: Hooks): void {
  const answer = (topic: string, work: (model: Model, detail: string) => unknown): void =>
    hooks.on(topic, (event) => {
      try {
        const model = modelOf(event.composedPath()[0] as EditorElement)
        const reply = model && work(model, (event as CustomEvent).detail)
        if (model) hooks.tell('reply', typeof reply === 'string' ? reply : '')
      } catch {
        // Then the drawn lines are all that we know, and no error of ours goes to the page's console.
      }
    })
  answer('model', (model) => model.text())
  answer('select', (model, detail) => model.select(detail.split(',').map(Number) as Span))
  answer('replace', (model, detail) => model.replace(detail))
}
