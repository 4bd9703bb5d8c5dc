import { RIGHTS, type Right, WHOLE_TEAM } from '@paddock/contracts/access'
import { PaddockError } from '@paddock/contracts/errors'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { failureOf } from '@/client/failure'
import type { Outputs } from '@/client/views'
import { Button } from '@/ui/button'
import { Checkbox, Field, Select } from '@/ui/field'
import { type SharedThing, setShare } from './shared-thing'

const AGENT_RIGHTS: Record<(typeof RIGHTS.agent)[number], { label: string; hint: string }> = {
  view: { label: 'View', hint: 'See it and read its shared threads. Every other right includes this.' },
  talk: { label: 'Talk', hint: 'Send it messages and read its files.' },
  approve: { label: 'Approve', hint: 'Allow or deny its commands, edits and new hosts, in anyone’s thread.' },
  configure: {
    label: 'Configure',
    hint: 'Change its spec, files and standing approvals, and start or stop it.',
  },
}

interface Props {
  thing: SharedThing
  members: Outputs['members']['list']
  who: string
  setWho: (who: string) => void
}

export function ShareForm({ thing, members, who, setWho }: Props): ReactNode {
  const held = thing.access.shares.find((share) => share.with === who)?.rights
  const [ticked, setTicked] = useState<{ who: string; rights: Right[] }>()
  // Ticks made before anyone was chosen carry over, unless that would hide the rights that they hold.
  const chosen = ticked?.who === who || (ticked?.who === '' && !held) ? ticked.rights : held
  const rights: Right[] = thing.kind === 'agent' ? (chosen ?? ['view', 'talk']) : ['use']
  const share = useMutation({
    async mutationFn() {
      if (!who) throw new PaddockError('invalid', 'Choose who to share it with.')
      await setShare(thing, who, rights)
    },
    onSuccess() {
      setWho('')
      setTicked(undefined)
    },
  })
  function choose(next: string): void {
    share.reset()
    setWho(next)
  }
  const isViewer = members.some(({ email, role }) => email === who && role === 'viewer')

  return (
    <div className="grid grid-cols-1 gap-3">
      <Field
        label="Share with"
        error={share.error ? failureOf(share.error).message : undefined}
        hint={
          (who === WHOLE_TEAM && 'That includes whoever joins later.') ||
          (isViewer && 'Their role is viewer, so they can only look, whatever they are given.')
        }
      >
        <Select value={who} onChange={({ target }) => choose(target.value)}>
          <option value="">Choose who</option>
          <option value={WHOLE_TEAM}>Everyone in the team</option>
          {members.map(({ name, email }) => (
            <option key={email} value={email}>
              {name} ({email})
            </option>
          ))}
        </Select>
      </Field>
      {thing.kind === 'agent' && (
        <AgentRights rights={rights} onChange={(next) => setTicked({ who, rights: next })} />
      )}
      <Button variant="primary" className="w-fit" busy={share.isPending} onClick={() => share.mutate()}>
        {held ? 'Save' : 'Share'}
      </Button>
    </div>
  )
}

function AgentRights({
  rights,
  onChange,
}: {
  rights: Right[]
  onChange: (rights: Right[]) => void
}): ReactNode {
  return (
    <fieldset>
      <legend className="mb-1 font-medium">They may</legend>
      {RIGHTS.agent.map((right) => (
        <Checkbox
          key={right}
          {...AGENT_RIGHTS[right]}
          disabled={right === 'view'}
          checked={rights.includes(right)}
          onChange={({ target }) =>
            onChange(target.checked ? [...rights, right] : rights.filter((other) => other !== right))
          }
        />
      ))}
    </fieldset>
  )
}
