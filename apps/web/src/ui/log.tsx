import type { ReactNode } from 'react'
import { classes } from './classes'
import { Scroller } from './scroller'
import { useStickToBottom } from './use-stick-to-bottom'

/** What a program has printed. It shows the end, and follows it. */
export function Log({ tall, children }: { tall?: boolean; children: ReactNode }): ReactNode {
  const { attach } = useStickToBottom()
  return (
    <Scroller
      ref={attach}
      className={classes('rounded-md border bg-canvas', tall ? 'max-h-72' : 'max-h-[min(11rem,18dvh)]')}
    >
      <pre className="px-3 py-2 text-xs leading-5 whitespace-pre-wrap text-ink wrap-anywhere">{children}</pre>
    </Scroller>
  )
}
