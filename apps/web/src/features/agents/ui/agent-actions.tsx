import { CircleStop, Play, RotateCw } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { type ReactNode, useState } from 'react'
import { api } from '@/client/api'
import { useAction } from '@/client/use-action'
import type { AgentView } from '@/client/views'
import { Button } from '@/ui/button'
import { ConfirmButton, ConfirmDialog } from '@/ui/confirm'
import { toast } from '@/ui/toast'

export function AgentActions({ agent: { name, wanted, status, node } }: { agent: AgentView }): ReactNode {
  const router = useRouter()
  const [stopping, setStopping] = useState(false)
  const start = useAction(() => api.agents.start.mutate({ name }))
  async function remove(): Promise<void> {
    const { folder } = await api.agents.remove.mutate({ name })
    toast(folder ? `${name} is removed. Its files are still in ${folder}.` : `${name} is removed.`)
    router.replace('/agents')
  }
  return (
    <>
      {status === 'failed' && wanted === 'running' && node && (
        <Button icon={RotateCw} busy={start.isPending} onClick={() => start.mutate()}>
          Retry
        </Button>
      )}
      {wanted === 'stopped' ? (
        <Button icon={Play} busy={start.isPending} onClick={() => start.mutate()}>
          Start
        </Button>
      ) : (
        <Button icon={CircleStop} onClick={() => setStopping(true)}>
          Stop
        </Button>
      )}
      <ConfirmButton small={false} verb="Remove" title={`Remove ${name}?`} onConfirm={remove}>
        Its threads and standing approvals are deleted for good. Its folder stays on the node.
      </ConfirmButton>
      {stopping && (
        <ConfirmDialog
          verb="Stop"
          title={`Stop ${name}?`}
          onConfirm={() => api.agents.stop.mutate({ name })}
          onClose={() => setStopping(false)}
        >
          Whatever it is running ends, and it takes no messages until it is started again. Its threads and
          files stay.
        </ConfirmDialog>
      )}
    </>
  )
}
