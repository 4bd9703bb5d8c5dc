import { type ReactNode, useId } from 'react'

interface Props<Value extends string> {
  label: string
  value: Value
  options: Record<Value, string>
  /** Must set `value` at once, as state does, or the radio jumps back until it arrives. */
  onChange: (value: Value) => void
}

export function Segmented<Value extends string>({
  label,
  value,
  options,
  onChange,
}: Props<Value>): ReactNode {
  const name = useId()
  return (
    <div
      role="radiogroup"
      aria-label={label}
      className="inline-flex h-8 w-fit shrink-0 rounded-md bg-hover p-0.5"
    >
      {(Object.keys(options) as Value[]).map((option) => (
        <label
          key={option}
          className="relative flex items-center rounded-[5px] px-3 font-medium text-muted outline-accent has-checked:bg-canvas has-checked:text-ink has-checked:shadow-xs has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {options[option]}
        </label>
      ))}
    </div>
  )
}
