import { providerEntry } from '@/platform/plugins'
import type { Scope } from '@/platform/scope'

/** A key is write-only: nothing here holds any part of it. */
export interface ProviderView {
  name: string
  kind: string
  baseUrl: string
  hasKey: boolean
  /** A script and not a model. */
  scripted: boolean
  onNode: boolean
  /** Null with `onNode` means that its node was revoked. */
  node: string | null
  priceIn: number | null
  priceOut: number | null
  agents: string[]
}

export async function listProviders({ db, plugins }: Scope): Promise<ProviderView[]> {
  const named = { select: { name: true } }
  const providers = await db.provider.findMany({
    orderBy: { name: 'asc' },
    include: { node: named, agents: named },
  })
  return providers.map(({ name, kind, baseUrl, sealedKey, onNode, node, priceIn, priceOut, agents }) => ({
    name,
    kind,
    baseUrl,
    hasKey: sealedKey !== null,
    scripted: providerEntry(plugins, kind).manifest.scripted,
    onNode,
    node: node?.name ?? null,
    priceIn,
    priceOut,
    agents: agents.map((agent) => agent.name).toSorted(),
  }))
}
