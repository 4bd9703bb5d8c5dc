import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { api, trpc } from '@/client/api'
import { Form, FormError, Submit, TextField } from '@/client/form'
import { LoadFailure } from '@/client/loaded'
import { refresh } from '@/client/query-client'
import { useCan } from '@/client/signed-in'
import { useAction } from '@/client/use-action'
import type { AgentView } from '@/client/views'
import { SubscriptionWarning } from '@/features/providers/ui'
import { Button, Spinner } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { ConfirmDialog } from '@/ui/confirm'
import { LinkedText } from '@/ui/linked-text'
import { Log } from '@/ui/log'
import { Status } from '@/ui/status'

const POLL_MS = 500

interface Props {
  agent: AgentView
  subscription: NonNullable<AgentView['subscription']>
}

export function SubscriptionPanel({ agent, subscription: { title, signedIn } }: Props): ReactNode {
  const { name, access, status } = agent
  const isOwner = useCan()('agent.configure') && access.mine
  return (
    <section aria-label="Subscription" className="grid grid-cols-1 gap-3 card p-4">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h2 className="font-semibold wrap-anywhere">{title || 'Subscription'}</h2>
        {signedIn ? <Status tone="good">Signed in</Status> : <Status tone="warn">Not signed in</Status>}
      </div>
      <SubscriptionWarning />
      {!isOwner ? (
        <p className="text-muted">Only its owner, {access.owner.name}, can sign it in or out.</p>
      ) : status === 'offline' || !agent.node ? (
        <p className="text-muted">The sign-in runs on its node, which has to be online.</p>
      ) : (
        <SignIn agent={name} signedIn={signedIn} />
      )}
    </section>
  )
}

function SignIn({ agent, signedIn }: { agent: string; signedIn: boolean }): ReactNode {
  const run = useQuery(
    trpc.harnesses.signIn.read.queryOptions(
      { agent },
      { gcTime: 0, refetchInterval: ({ state }) => (state.data?.state === 'running' ? POLL_MS : false) },
    ),
  )
  const [leaving, setLeaving] = useState(false)
  const start = useAction(async (action: 'sign-in' | 'sign-out') => {
    await api.harnesses.signIn.start.mutate({ agent, action })
    await refresh('harnesses.signIn')
  })
  const cancel = useAction(async () => {
    // The node tells of a cancelled run as failed, which is no news to whoever cancelled it.
    start.reset()
    await api.harnesses.signIn.cancel.mutate({ agent })
  })

  const output = run.data?.output.trim()
  const log = output && (
    <Log tall>
      <LinkedText text={output} />
    </Log>
  )
  const failure = Boolean(run.error) && <LoadFailure query={run} />
  if (run.data?.state === 'running') {
    const stop = (
      <Button busy={cancel.isPending} onClick={() => cancel.mutate()}>
        Cancel
      </Button>
    )
    return (
      <>
        {failure}
        <output className="flex items-center gap-2 text-muted">
          <Spinner /> The harness’s own program is running on the node. Follow what it prints.
        </output>
        {log}
        <Answer agent={agent}>{stop}</Answer>
      </>
    )
  }
  return (
    <>
      {failure}
      {start.isSuccess && run.data?.state === 'failed' && (
        <>
          <Callout tone="bad">The {start.variables} did not succeed.</Callout>
          {log}
        </>
      )}
      <div className="flex gap-2">
        <Button
          variant={signedIn ? 'plain' : 'primary'}
          busy={start.isPending}
          onClick={() => start.mutate('sign-in')}
        >
          {signedIn ? 'Sign in again' : 'Sign in'}
        </Button>
        {signedIn && <Button onClick={() => setLeaving(true)}>Sign out</Button>}
      </div>
      {leaving && (
        <ConfirmDialog
          verb="Sign out"
          title={`Sign ${agent} out?`}
          onConfirm={() => start.mutate('sign-out')}
          onClose={() => setLeaving(false)}
        >
          It cannot answer until you sign it in again. A copy that someone has taken of the credential may go
          on working until you revoke it with the plan’s maker.
        </ConfirmDialog>
      )}
    </>
  )
}

function Answer({ agent, children }: { agent: string; children: ReactNode }): ReactNode {
  const form = useForm({ defaultValues: { line: '' } })
  async function answer({ line }: { line: string }): Promise<void> {
    await api.harnesses.signIn.answer.mutate({ agent, line })
    form.reset()
  }
  return (
    <Form form={form} onSubmit={answer} className="grid max-w-xl grid-cols-1 gap-3">
      <TextField name="line" label="Code" hint="If it asks for one, paste it here." />
      <FormError />
      <div className="flex gap-2">
        <Submit>Send</Submit>
        {children}
      </div>
    </Form>
  )
}
