import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

interface Props {
  summary: ReactNode
  /** Open until the reader says otherwise. */
  startOpen?: boolean
  className?: string
  children: ReactNode
}

/** What is folded away is not rendered, so a long list of these stays cheap. */
export function Fold({ summary, startOpen = false, className, children }: Props): ReactNode {
  const [chosen, setChosen] = useState<boolean>()
  const open = chosen ?? startOpen
  return (
    <div className={className}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setChosen(!open)}
        className="group flex min-h-8 w-full items-center gap-2 rounded-lg px-2 text-left hover:bg-subtle"
      >
        <ChevronRight aria-hidden className="size-3.5 shrink-0 text-muted group-aria-expanded:rotate-90" />
        {summary}
      </button>
      {open && <div className="grid grid-cols-1 gap-2 px-2 pt-1 pb-2">{children}</div>}
    </div>
  )
}
