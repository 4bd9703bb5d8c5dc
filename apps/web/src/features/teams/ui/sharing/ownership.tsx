import { Lock, Users } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Access } from './shared-thing'

/** Whether the reader may put a node, folder, provider or secret in a spec. Admins see more than they may use. */
export function isUsable({ access }: { access: Access }): boolean {
  return access.rights.includes('use')
}

/** Whose a thing is, and whether anyone else has it. */
export function Ownership({ access: { owner, mine, shares } }: { access: Access }): ReactNode {
  const shared = shares.length > 0
  const Icon = shared ? Users : Lock
  return (
    <span
      title={shared ? `Shared with: ${shares.map(({ name }) => name).join(', ')}` : undefined}
      className="inline-flex max-w-full items-baseline gap-1.5 text-muted"
    >
      <Icon aria-hidden className="size-3 shrink-0 self-center" />
      <span className="max-w-48 truncate">
        {shared ? 'Shared' : 'Private'} · {mine ? 'yours' : owner.name}
      </span>
    </span>
  )
}
