import { useMutation, useQuery } from '@tanstack/react-query'
import { useSearchParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import { SignedIn, useMe } from '@/client/signed-in'
import { Button, ButtonLink } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { Fact, SoloPage } from '@/ui/page'

export function DeviceScreen(): ReactNode {
  return (
    <SignedIn>
      <DeviceQuestion />
    </SignedIn>
  )
}

function DeviceQuestion(): ReactNode {
  const code = useSearchParams().get('code') ?? ''
  const { user } = useMe()
  const answer = useMutation(trpc.account.device.answer.mutationOptions())
  const device = useQuery(trpc.account.device.describe.queryOptions({ code }, { enabled: answer.isIdle }))

  if (answer.isSuccess) {
    const { allow } = answer.variables
    return (
      <SoloPage
        title={allow ? 'The CLI is signed in' : 'Sign-in refused'}
        about={allow ? 'You can go back to your terminal.' : 'That machine got no access.'}
      >
        <ButtonLink href="/">Open the dashboard</ButtonLink>
      </SoloPage>
    )
  }
  return (
    <SoloPage title="Sign in the CLI?" about={`It will be able to do all that ${user.email} can.`}>
      <Loaded query={device}>
        {({ label, address }) => (
          <>
            <p className="rounded-md border bg-subtle py-3 text-center font-mono text-xl tracking-widest uppercase wrap-anywhere">
              {code}
            </p>
            <dl className="grid grid-cols-2 gap-4">
              <Fact label="Machine">{label}</Fact>
              <Fact label="Address">{address}</Fact>
            </dl>
            <Callout tone="warn">
              Approve only if you have just run <code>paddock login</code>, and it shows this code.
            </Callout>
            {answer.error && <Callout tone="bad">{answer.error.message}</Callout>}
            <div className="grid grid-cols-2 gap-2">
              <Button disabled={answer.isPending} onClick={() => answer.mutate({ code, allow: false })}>
                Refuse
              </Button>
              <Button
                variant="primary"
                disabled={answer.isPending}
                onClick={() => answer.mutate({ code, allow: true })}
              >
                Approve
              </Button>
            </div>
          </>
        )}
      </Loaded>
    </SoloPage>
  )
}
