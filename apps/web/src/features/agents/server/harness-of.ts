import type { ModelApi } from '@paddock/contracts/model'
import type { HarnessManifest } from '@paddock/plugin-kit/harness'
import type { ProviderManifest } from '@paddock/plugin-kit/provider'
import { fromJson } from '@/platform/db/json'
import type { Plugins } from '@/platform/plugins'
import type { Scope } from '@/platform/scope'
import type { PlacedAgent } from './find-agent'

export interface TeamHarness {
  manifest: HarnessManifest
  /** Of its row, for one that the team has added. */
  id: string | null
}

/** Those that come with Paddock, then the team's own. One that the team added first keeps its name. */
export async function teamHarnesses({ db, plugins }: Scope): Promise<TeamHarness[]> {
  const added = await db.harness.findMany({
    select: { id: true, name: true, manifest: true },
    orderBy: { name: 'asc' },
  })
  return [
    ...plugins.harnesses
      .filter(({ name }) => !added.some((own) => own.name === name))
      .map((manifest) => ({ manifest, id: null })),
    ...added.map(({ id, manifest }) => ({ id, manifest: fromJson<HarnessManifest>(manifest) })),
  ]
}

export function harnessOf(
  { harnesses }: Plugins,
  { harness, spec }: Pick<PlacedAgent, 'harness' | 'spec'>,
): HarnessManifest | undefined {
  if (harness) return fromJson<HarnessManifest>(harness.manifest)
  return harnesses.find(({ name }) => name === fromJson<{ harness: string }>(spec).harness)
}

/** The provider's best wire format that the harness also speaks, if they share one. On a subscription, its own. */
export function sharedModelApi(
  harness: HarnessManifest | undefined,
  provider: ProviderManifest,
): ModelApi | undefined {
  if (provider.subscription) return harness?.subscription && harness.apis[0]
  return provider.apis.find((api) => harness?.apis.includes(api))
}
