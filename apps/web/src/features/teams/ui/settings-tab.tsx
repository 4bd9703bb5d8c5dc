import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useForm } from 'react-hook-form'
import { api, trpc } from '@/client/api'
import { Form, FormError, SelectField, Submit, TextField } from '@/client/form'
import { Loaded } from '@/client/loaded'
import { useCan } from '@/client/signed-in'
import { Fact } from '@/ui/page'
import { Setting, Settings } from '@/ui/setting'
import { toast } from '@/ui/toast'
import { DeleteTeam } from './delete-team'
import type { Team } from './views'

export function SettingsTab({ team }: { team: Team }): ReactNode {
  const can = useCan()
  return (
    <Settings>
      <Setting title="Name" about="Shown in the team switcher and in invitations.">
        {can('team.manage') ? <RenameForm name={team.name} /> : team.name}
      </Setting>
      <Setting
        title="Sign-in methods"
        about="The same for every team. Whoever runs the server sets them in its environment."
      >
        <SignInMethods domains={team.ssoDomains} />
      </Setting>
      <Setting
        title="Joining by domain"
        about="Someone with no account and a verified address in an allowed domain can join at their first single sign-on, uninvited."
      >
        <Joining team={team} />
      </Setting>
      {can('team.own') && (
        <Setting
          title="Delete the team"
          about="It must have no agents, nodes or other members left, and not be the server’s only team."
        >
          <DeleteTeam name={team.name} />
        </Setting>
      )}
    </Settings>
  )
}

function RenameForm({ name }: { name: string }): ReactNode {
  const form = useForm({ values: { name } })
  async function rename(values: { name: string }): Promise<void> {
    await api.teams.rename.mutate(values)
    toast('The team is renamed.')
  }
  return (
    <Form form={form} onSubmit={rename}>
      <TextField name="name" label="Team name" />
      <FormError />
      <div>
        <Submit>Rename</Submit>
      </div>
    </Form>
  )
}

function SignInMethods({ domains }: { domains: string[] }): ReactNode {
  const methods = useQuery(trpc.sso.methods.queryOptions())
  return (
    <Loaded query={methods}>
      {({ passwords, mail, providers }) => (
        <dl className="grid grid-cols-2 gap-4">
          <Fact label="Passwords">{passwords ? 'On' : 'Off'}</Fact>
          <Fact label="Mail">{mail ? 'On' : 'Not set up'}</Fact>
          <Fact label="Single sign-on">{providers.map(({ name }) => name).join(', ') || 'Not set up'}</Fact>
          {providers.length > 0 && <Fact label="Allowed domains">{domains.join(', ') || 'Any'}</Fact>}
        </dl>
      )}
    </Loaded>
  )
}

function Joining({ team: { ssoRole, ssoDomains } }: { team: Team }): ReactNode {
  const can = useCan()
  const form = useForm({ values: { role: ssoRole ?? '' } })
  async function save({ role }: { role: string }): Promise<void> {
    await api.teams.setJoining.mutate({ role: role === 'member' || role === 'viewer' ? role : null })
    toast('Joining is saved.')
  }
  if (ssoDomains.length === 0)
    return (
      <p className="text-muted">
        By invitation only. To change that, the server needs <code>PADDOCK_SSO_DOMAINS</code>.
      </p>
    )
  if (!can('member.manage')) return ssoRole ? `Newcomers join as ${ssoRole}s.` : 'By invitation only.'
  return (
    <Form form={form} onSubmit={save}>
      <SelectField name="role" label={`Newcomers from ${ssoDomains.join(', ')}`}>
        <option value="">Need an invitation</option>
        <option value="viewer">Join as viewers</option>
        <option value="member">Join as members</option>
      </SelectField>
      <FormError />
      <div>
        <Submit>Save</Submit>
      </div>
    </Form>
  )
}
