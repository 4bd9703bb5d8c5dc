import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api, trpc } from '@/client/api'
import { Form, SelectField } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import { useCan } from '@/client/signed-in'
import { Dialog } from '@/ui/dialog'
import { plural } from '@/ui/format'

const USUAL_DAYS = [30, 90, 180, 365, 730, 2555]

/** How long entries are kept, which an owner can change. */
export function Retention(): ReactNode {
  const team = useQuery(trpc.teams.current.queryOptions()).data
  const can = useCan()
  const [asking, setAsking] = useState(false)
  if (!team) return null
  return (
    <>
      Entries are kept {team.auditDays ? `for ${plural(team.auditDays, 'day')}` : 'for ever'}.{' '}
      {can('team.own') && (
        <button type="button" className="link" onClick={() => setAsking(true)}>
          Change retention
        </button>
      )}
      {asking && <RetentionDialog days={team.auditDays} onClose={() => setAsking(false)} />}
    </>
  )
}

function RetentionDialog({ days, onClose }: { days: number | null; onClose: () => void }): ReactNode {
  const form = useForm({ defaultValues: { days: String(days ?? '') } })
  const choices = [...new Set([...USUAL_DAYS, ...(days ? [days] : [])])].toSorted((a, b) => a - b)
  async function save(values: { days: string }): Promise<void> {
    await api.audit.setRetention.mutate({ days: values.days ? Number(values.days) : null })
    onClose()
  }
  return (
    <Dialog title="Audit log retention" onClose={onClose}>
      <Form form={form} onSubmit={save}>
        <SelectField
          name="days"
          label="Keep entries"
          hint="Older entries are deleted at once, and cannot be brought back. Export them first if you may need them."
        >
          <option value="">For ever</option>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              For {plural(choice, 'day')}
            </option>
          ))}
        </SelectField>
        <FormActions verb="Save" onCancel={onClose} />
      </Form>
    </Dialog>
  )
}
