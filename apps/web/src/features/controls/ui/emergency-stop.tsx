import { OctagonX, Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api } from '@/client/api'
import { Form, TextField } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import { refresh } from '@/client/query-client'
import { useCan } from '@/client/signed-in'
import type { Outputs } from '@/client/views'
import { Button } from '@/ui/button'
import { Dialog } from '@/ui/dialog'
import { plural } from '@/ui/format'
import { toast } from '@/ui/toast'

type Halt = NonNullable<Outputs['teams']['current']['halt']>
type Target = { kind: 'team' } | { kind: 'node' | 'agent'; name: string }

interface Props {
  target: Target
  /** The stop on this target itself, not one on the node or team around it. */
  halt: Halt | null
  small?: boolean
}

function agentsOf(target: Target): string {
  if (target.kind === 'team') return 'every agent in the team'
  return target.kind === 'node' ? `every agent on ${target.name}` : target.name
}

/** Sets or lifts an emergency stop. It shows nothing to someone whose role can do neither. */
export function EmergencyStop({ target, halt, small }: Props): ReactNode {
  const can = useCan()
  // What was asked is kept, so that someone else's stop cannot turn an open "Stop" into a "Lift".
  const [asking, setAsking] = useState<'set' | 'lift' | null>(null)
  const close = (): void => setAsking(null)
  if (!can(target.kind === 'team' ? 'team.manage' : 'halt.manage')) return null
  if (halt?.byAdmin && !can('team.oversee')) return null
  return (
    <>
      <Button small={small} icon={halt ? Play : OctagonX} onClick={() => setAsking(halt ? 'lift' : 'set')}>
        {halt ? 'Lift the stop' : 'Emergency stop'}
      </Button>
      {asking === 'set' && <SetDialog target={target} onClose={close} />}
      {asking === 'lift' && <LiftDialog target={target} onClose={close} />}
    </>
  )
}

interface DialogProps {
  target: Target
  onClose: () => void
}

function SetDialog({ target, onClose }: DialogProps): ReactNode {
  const form = useForm({ defaultValues: { reason: '' } })
  async function stop({ reason }: { reason: string }): Promise<void> {
    const { turns } = await api.halts.set.mutate({ target, reason: reason.trim() || undefined })
    void refresh()
    toast(`The stop is set. It ended ${plural(turns, 'turn')}.`)
    onClose()
  }
  return (
    <Dialog title={`Stop ${agentsOf(target)}?`} onClose={onClose}>
      <p className="text-muted">
        Turns, commands and open connections end now, and nothing starts until the stop is lifted. A node that
        is offline stops its commands when it reconnects. Files and threads stay.
      </p>
      <Form form={form} onSubmit={stop}>
        <TextField name="reason" label="Reason" placeholder="Optional" hint="Teammates see it." />
        <FormActions danger verb="Stop now" onCancel={onClose} />
      </Form>
    </Dialog>
  )
}

function LiftDialog({ target, onClose }: DialogProps): ReactNode {
  const form = useForm()
  async function lift(): Promise<void> {
    await api.halts.lift.mutate({ target })
    void refresh()
    onClose()
  }
  return (
    <Dialog
      title={`Lift the stop on ${target.kind === 'team' ? 'the team' : target.name}?`}
      onClose={onClose}
    >
      <p className="text-muted">
        Agents that were running start again, unless another stop covers them. No turn that was ended runs
        again.
      </p>
      <Form form={form} onSubmit={lift}>
        <FormActions verb="Lift the stop" onCancel={onClose} />
      </Form>
    </Dialog>
  )
}
