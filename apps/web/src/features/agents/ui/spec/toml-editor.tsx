import type { FieldIssue } from '@paddock/contracts/errors'
import { type ReactNode, useRef } from 'react'
import { Callout } from '@/ui/callout'
import { classes } from '@/ui/classes'

interface Props {
  text: string
  onChange: (text: string) => void
  issues: FieldIssue[]
}

export function TomlEditor({ text, onChange, issues }: Props): ReactNode {
  const area = useRef<HTMLTextAreaElement>(null)
  const lines = text.split('\n')

  function selectLine(line: number): void {
    const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0)
    area.current?.focus()
    area.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0))
  }
  return (
    <>
      <div className="flex overflow-hidden rounded-md border border-edge font-mono text-xs leading-5 outline-accent has-focus-visible:outline-2">
        <div aria-hidden className="border-r bg-subtle py-2 text-right text-muted select-none">
          {lines.map((_, index) => (
            <div
              key={index}
              className={classes(
                'min-w-10 px-2',
                issues.some(({ line }) => line === index + 1) && 'bg-bad text-canvas',
              )}
            >
              {index + 1}
            </div>
          ))}
        </div>
        <textarea
          ref={area}
          aria-label="Spec as TOML"
          aria-invalid={issues.length > 0}
          value={text}
          onChange={(event) => onChange(event.target.value)}
          rows={Math.max(lines.length + 1, 16)}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          className="min-w-0 flex-1 resize-none px-3 py-2 outline-none"
        />
      </div>
      {issues.length > 0 && (
        <Callout tone="bad">
          {issues.map(({ line, path, message }, index) => (
            <p key={index}>
              {line && (
                <button type="button" className="link mr-1.5 font-medium" onClick={() => selectLine(line)}>
                  Line {line}
                </button>
              )}
              {path && <code className="text-xs">{path}: </code>}
              {message}
            </p>
          ))}
        </Callout>
      )}
    </>
  )
}
