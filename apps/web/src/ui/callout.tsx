import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { classes } from './classes'
import { CommandLine } from './copy'

const TONES = {
  info: { icon: Info, box: 'bg-subtle', mark: 'text-muted', role: undefined },
  good: { icon: CircleCheck, box: 'border-good/25 bg-good-soft', mark: 'text-good', role: 'status' },
  warn: { icon: TriangleAlert, box: 'border-warn/25 bg-warn-soft', mark: 'text-warn', role: undefined },
  bad: { icon: CircleAlert, box: 'border-bad/25 bg-bad-soft', mark: 'text-bad', role: 'alert' },
}

interface Props {
  tone?: keyof typeof TONES
  title?: ReactNode
  children?: ReactNode
  /** To paste in a terminal. */
  command?: string
  action?: ReactNode
}

export function Callout({ tone = 'info', title, children, command, action }: Props): ReactNode {
  const { icon: Icon, box, mark, role } = TONES[tone]
  return (
    <div role={role} className={classes('flex items-start gap-2.5 rounded-lg border px-3 py-2.5', box)}>
      <Icon aria-hidden className={classes('mt-0.5 size-4 shrink-0', mark)} />
      <div className="min-w-0 flex-1 whitespace-pre-line wrap-anywhere">
        {title && <p className="font-medium">{title}</p>}
        {children && <div>{children}</div>}
        {command && <CommandLine command={command} className="mt-2" />}
      </div>
      {action && <div className="-my-1">{action}</div>}
    </div>
  )
}
