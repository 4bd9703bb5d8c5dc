import { type ReactNode, useMemo, useState } from 'react'
import { classes } from './classes'
import { type DiffLine, diffLines } from './diff-lines'
import { ExactText } from './exact-text'
import { plural } from './format'
import { Badge } from './status'

const FIRST_LINES = 200

const LOOKS: Record<DiffLine['kind'], { sign: string; row: string }> = {
  added: { sign: '+', row: 'bg-good-soft text-good' },
  removed: { sign: '−', row: 'bg-bad-soft text-bad' },
  same: { sign: '', row: '' },
  gap: { sign: '', row: 'bg-subtle text-muted' },
}

interface Props {
  path: string
  /** Null for a new file. */
  oldText: string | null
  newText: string
}

/** It has no line numbers, because the texts may be only a stretch of the file. */
export function Diff({ path, oldText, newText }: Props): ReactNode {
  const lines = useMemo(() => diffLines(oldText ?? '', newText), [oldText, newText])
  const [shown, setShown] = useState(FIRST_LINES)
  const count = (kind: DiffLine['kind']): number => lines.filter((line) => line.kind === kind).length
  return (
    <figure className="overflow-hidden rounded-md border bg-canvas text-xs leading-5">
      <figcaption className="flex items-start gap-2 border-b bg-subtle px-3 py-1">
        <span className="min-w-0 flex-1">
          <ExactText text={path} />
        </span>
        {oldText === null && <Badge>new file</Badge>}
        <span className="font-mono text-good">+{count('added')}</span>
        <span className="font-mono text-bad">−{count('removed')}</span>
      </figcaption>
      {lines.slice(0, shown).map(({ kind, text }, index) => (
        <div
          key={index}
          className={classes('grid min-h-5 grid-cols-[1.75rem_minmax(0,1fr)] pr-3', LOOKS[kind].row)}
        >
          <span className="text-center font-mono select-none">{LOOKS[kind].sign}</span>
          <ExactText text={text} />
        </div>
      ))}
      {lines.length > shown && (
        <button
          type="button"
          onClick={() => setShown(Infinity)}
          className="w-full border-t bg-warn-soft py-1.5 font-medium text-warn -outline-offset-2"
        >
          Show {plural(lines.length - shown, 'more line')}
        </button>
      )}
    </figure>
  )
}
