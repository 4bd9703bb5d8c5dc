import { useQuery } from '@tanstack/react-query'
import { ScrollText } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import { CopyButton } from '@/ui/copy'
import { Empty } from '@/ui/page'
import { Scroller } from '@/ui/scroller'
import { useStickToBottom } from '@/ui/use-stick-to-bottom'

const LINES = 1000
const POLL_MS = 2000

export function AgentLogs({ name }: { name: string }): ReactNode {
  const logs = useQuery(trpc.agents.logs.queryOptions({ name, lines: LINES }, { refetchInterval: POLL_MS }))
  return (
    <Loaded query={logs}>
      {(lines) =>
        lines.length > 0 ? (
          <Log text={lines.join('\n')} />
        ) : (
          <Empty
            icon={ScrollText}
            title="Nothing logged yet"
            about="Wakes, sleeps, failures and the harness’s own messages appear here."
          />
        )
      }
    </Loaded>
  )
}

function Log({ text }: { text: string }): ReactNode {
  const { attach } = useStickToBottom()
  return (
    <div className="overflow-hidden card">
      <div className="flex items-center justify-between border-b bg-subtle py-0.5 pr-1 pl-4 text-xs text-muted">
        The end of the log on the node, kept up to date
        <CopyButton text={text} label="Copy log" />
      </div>
      <Scroller ref={attach} className="max-h-[60vh]">
        <pre className="px-4 py-3 text-xs leading-5 whitespace-pre-wrap wrap-anywhere">{text}</pre>
      </Scroller>
    </div>
  )
}
