import { useSubscription } from '@trpc/tanstack-react-query'
import { type ReactNode, useEffect } from 'react'
import { trpc } from '@/client/api'
import { refresh } from '@/client/query-client'
import { Spinner } from '@/ui/button'

const RETRY_MS = 3000

/** Keeps every query on the page current, and says so while it cannot. */
export function LiveUpdates(): ReactNode {
  const { status, error, reset } = useSubscription(
    trpc.changes.watch.subscriptionOptions(undefined, {
      onData(changed) {
        if (changed === 'all') void refresh()
        else for (const path of changed) void refresh(path)
      },
    }),
  )
  // The socket reconnects by itself. A subscription that the server ended does not.
  const ended = status === 'error' || status === 'idle'
  useEffect(() => {
    if (!ended) return undefined
    const timer = setInterval(reset, RETRY_MS)
    return () => clearInterval(timer)
  }, [ended, reset])

  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-0 top-2 z-20 flex justify-center px-12"
    >
      {(ended || error) && (
        <p className="flex items-center gap-2 rounded-lg border border-warn/40 bg-warn-soft px-3 py-1.5 text-warn shadow-md">
          <Spinner />
          The connection to the server is down. Reconnecting…
        </p>
      )}
    </div>
  )
}
