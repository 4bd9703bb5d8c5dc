import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Outputs } from '@/client/views'
import { Button } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { goToProvider } from './sign-in'

interface Props {
  methods: Outputs['sso']['methods']
  /** The page to come back to. */
  returnTo: string
  /** For someone who is signed in already. */
  linking?: boolean
}

/** Goes above a password form, if the server has passwords. */
export function SsoButtons({ methods: { providers, passwords }, returnTo, linking }: Props): ReactNode {
  const go = useMutation({ mutationFn: (id: string) => goToProvider(id, returnTo) })
  if (providers.length === 0) return null
  return (
    <>
      <div className="grid grid-cols-1 gap-2">
        {providers.map(({ id, name }) => (
          <Button
            key={id}
            variant={passwords || linking ? 'plain' : 'primary'}
            busy={go.isPending && go.variables === id}
            onClick={() => go.mutate(id)}
          >
            <span className="truncate">
              {linking ? 'Link' : 'Continue with'} {name}
            </span>
          </Button>
        ))}
      </div>
      {go.error && <Callout tone="bad">{go.error.message}</Callout>}
      {passwords && !linking && (
        <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t after:flex-1 after:border-t">
          or
        </p>
      )}
    </>
  )
}
