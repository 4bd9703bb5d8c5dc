import { useQuery } from '@tanstack/react-query'
import { Check, ChevronsUpDown, Plus } from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api, trpc } from '@/client/api'
import { Form, TextField } from '@/client/form'
import { FormActions } from '@/client/form-actions'
import { useMe } from '@/client/signed-in'
import { useAction } from '@/client/use-action'
import { Dialog } from '@/ui/dialog'
import { switchTeam } from './switch-team'

const ITEM =
  'flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-hover'

export function TeamSwitcher(): ReactNode {
  const { team } = useMe()
  const list = useQuery(trpc.teams.list.queryOptions())
  const teams = list.data ?? []
  const go = useAction(switchTeam)
  const [making, setMaking] = useState(false)
  return (
    <>
      <Menu.Root modal={false} onOpenChange={(isOpen) => isOpen && void list.refetch()}>
        <Menu.Trigger
          aria-label={`${team?.name}: switch team`}
          className="flex h-8 w-full items-center gap-2 rounded-md px-2 font-medium hover:bg-hover aria-expanded:bg-hover"
        >
          <span
            aria-hidden
            className="grid size-5 shrink-0 place-items-center rounded bg-accent-soft text-xs text-accent uppercase ring ring-accent/25"
          >
            {Array.from(team?.name ?? '')[0]}
          </span>
          <span className="flex-1 truncate text-left">{team?.name}</span>
          <ChevronsUpDown aria-hidden className="size-3.5 shrink-0 text-muted" />
        </Menu.Trigger>
        <Menu.Content
          align="start"
          sideOffset={4}
          className="z-40 max-h-96 w-58 overflow-y-auto card p-1 shadow-lg outline-none"
        >
          <Menu.RadioGroup value={team?.id} onValueChange={(id) => id !== team?.id && go.mutate(id)}>
            {teams.map(({ id, name, role }) => (
              <Menu.RadioItem key={id} value={id} className={ITEM}>
                <span className="w-4 shrink-0">
                  <Menu.ItemIndicator>
                    <Check aria-hidden className="size-4" />
                  </Menu.ItemIndicator>
                </span>
                <span className="flex-1 truncate">{name}</span>{' '}
                <span className="text-xs text-muted">{role}</span>
              </Menu.RadioItem>
            ))}
          </Menu.RadioGroup>
          {teams.some(({ role }) => role === 'owner') && (
            <>
              <Menu.Separator className="-mx-1 my-1 border-t" />
              <Menu.Item className={ITEM} onSelect={() => setMaking(true)}>
                <Plus aria-hidden className="size-4 text-muted" />
                New team
              </Menu.Item>
            </>
          )}
        </Menu.Content>
      </Menu.Root>
      {making && <NewTeamDialog onClose={() => setMaking(false)} />}
    </>
  )
}

function NewTeamDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useForm({ defaultValues: { name: '' } })
  return (
    <Dialog title="New team" onClose={onClose}>
      <p className="text-muted">
        It has its own members, nodes, agents, secrets and budgets, and you are its owner.
      </p>
      <Form
        form={form}
        onSubmit={(values) => api.teams.create.mutate(values).then(({ id }) => switchTeam(id))}
      >
        <TextField name="name" label="Team name" />
        <FormActions verb="Create team" onCancel={onClose} />
      </Form>
    </Dialog>
  )
}
