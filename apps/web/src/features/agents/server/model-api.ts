import type { ModelApi } from '@paddock/contracts/model'
import { type Plugins, providerEntry } from '@/platform/plugins'

/** The provider's best wire format that the harness also speaks, if they share one. */
export function sharedModelApi(
  plugins: Plugins,
  harness: string,
  providerKind: string,
): ModelApi | undefined {
  const spoken = plugins.harnesses.find(({ name }) => name === harness)?.apis ?? []
  return providerEntry(plugins, providerKind).manifest.apis.find((api) => spoken.includes(api))
}
