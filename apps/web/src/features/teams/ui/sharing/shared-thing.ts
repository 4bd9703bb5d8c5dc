import type { Shareable } from '@paddock/contracts/access'
import { api } from '@/client/api'
import { refresh } from '@/client/query-client'
import type { AgentView } from '@/client/views'

export type Access = AgentView['access']

export interface SharedThing {
  kind: Shareable
  /** For a folder, the name of its node. */
  name: string
  path?: string
  access: Access
}

/** `who` is an email or the whole team. No rights withdraws their share. */
export async function setShare(
  { kind, name, path }: SharedThing,
  who: string,
  rights: string[],
): Promise<void> {
  await api.sharing.set.mutate({ kind, name, path, with: who, rights })
  await refresh(kind === 'folder' ? 'nodes' : `${kind}s`)
}
