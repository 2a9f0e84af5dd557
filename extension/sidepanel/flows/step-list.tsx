import type { VNode } from 'preact'

export function StepList({ steps }: { steps: string[] }): VNode {
  return (
    <ol class="flow-steps" aria-label="Steps">
      {steps.map((words, index) => (
        <li key={index}>{words}</li>
      ))}
    </ol>
  )
}
