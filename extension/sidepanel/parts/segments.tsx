import type { VNode } from 'preact'
import { useId } from 'preact/hooks'

type Props = {
  name: string
  /** Each value's label. */
  options: Record<string, string>
  value: string
  onChoose(value: string): void
}

/** One of a few, as radio buttons in a row. */
export function Segments({ name, options, value, onChoose }: Props): VNode {
  const group = useId()
  return (
    <div class="segments" role="radiogroup" aria-label={name}>
      {Object.entries(options).map(([option, label]) => (
        <label key={option}>
          <input
            type="radio"
            name={group}
            value={option}
            checked={option === value}
            onChange={() => onChoose(option)}
          />
          {label}
        </label>
      ))}
    </div>
  )
}
