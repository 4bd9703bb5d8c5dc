import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import type { Outputs } from '@/client/views'
import { Button } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { Copyable } from '@/ui/copyable'
import { DialogActions } from '@/ui/dialog'
import { Fact } from '@/ui/page'
import { HarnessFacts } from './harness-facts'

interface Props {
  url: string
  offer: Outputs['harnesses']['preview']
  onClose: () => void
}

/** What a manifest says, to agree to. The signature ties the answer to this very manifest. */
export function Offer({ url, offer, onClose }: Props): ReactNode {
  const { name, title, description, version, replaces, isNew, installHosts, needs, signature } = offer
  const add = useMutation({
    mutationFn: () => api.harnesses.add.mutate({ url, signature }),
    onSuccess: onClose,
  })
  return (
    <>
      <div className="wrap-anywhere">
        <p className="font-medium">
          {title} <code className="text-xs font-normal text-muted">{name}</code>{' '}
          {replaces && isNew ? `from ${replaces} to ${version}` : version}
        </p>
        {description && <p className="text-muted">{description}</p>}
      </div>
      <HarnessFacts harness={offer}>
        <Fact label="Its install reaches" className="col-span-full">
          {[...new Set([new URL(url).host, ...installHosts])].join(', ')}, and the node’s own package registry
        </Fact>
        <Fact label="Author’s key" className="col-span-full">
          <Copyable text={offer.key} what="key" />
          <p className="mt-1.5 text-xs text-muted">
            {replaces
              ? 'It is the key that the team has pinned.'
              : 'Compare it with the one that its author publishes. Every update must then be signed with it.'}
          </p>
        </Fact>
      </HarnessFacts>
      {isNew ? (
        <Callout tone={needs.length > 0 ? 'warn' : 'info'}>
          Its code runs only in the sandbox, where it sees all that its agents see.
          {needs.length > 0 && ' Each node’s owner is asked for its needs before an agent runs it there.'}
          {replaces && ' The nodes of its agents install this version at once.'}
        </Callout>
      ) : (
        <Callout tone="good">The team has this version already.</Callout>
      )}
      {add.error && <Callout tone="bad">{add.error.message}</Callout>}
      <DialogActions>
        <Button onClick={onClose}>{isNew ? 'Cancel' : 'Done'}</Button>
        {isNew && (
          <Button variant="primary" busy={add.isPending} onClick={() => add.mutate()}>
            {replaces ? 'Update' : 'Trust this key and add'}
          </Button>
        )}
      </DialogActions>
    </>
  )
}
