import { Circle, CircleCheck, CircleDot, CircleMinus, CircleX } from 'lucide-react'
import type { ReactNode } from 'react'
import { classes } from './classes'

const MARKS = {
  pending: { icon: Circle, word: 'To do', mark: 'text-edge', text: 'text-muted' },
  running: {
    icon: CircleDot,
    word: 'In progress',
    mark: 'text-accent motion-safe:animate-pulse',
    text: 'font-medium',
  },
  unfinished: { icon: CircleDot, word: 'Not finished', mark: 'text-muted', text: '' },
  done: { icon: CircleCheck, word: 'Done', mark: 'text-good', text: '' },
  failed: { icon: CircleX, word: 'Failed', mark: 'text-bad', text: 'font-medium' },
  skipped: { icon: CircleMinus, word: 'Skipped', mark: 'text-muted', text: 'text-muted' },
}

export interface ChecklistItem {
  text: string
  state: keyof typeof MARKS
  detail?: ReactNode
}

export function Checklist({ label, items }: { label: string; items: ChecklistItem[] }): ReactNode {
  return (
    <ol aria-label={label} className="grid grid-cols-1 gap-1.5">
      {items.map(({ text, state, detail }, index) => {
        const { icon: Icon, word, ...look } = MARKS[state]
        return (
          <li key={index} className="relative flex items-start gap-2">
            <Icon aria-hidden className={classes('mt-0.5 size-4 shrink-0', look.mark)} />
            <div className="grid min-w-0 flex-1 grid-cols-1 gap-1">
              <p className={classes('wrap-anywhere', look.text)}>
                <span className="sr-only">{word}: </span>
                {text}
              </p>
              {detail}
            </div>
          </li>
        )
      })}
    </ol>
  )
}
