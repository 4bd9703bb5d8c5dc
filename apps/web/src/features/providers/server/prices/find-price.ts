import type { Provider } from '@paddock/db/client'
import { providerEntry } from '@/platform/plugins'
import type { Scope } from '@/platform/scope'
import { listPrice } from './list-price'
import { type Price, flatPrice } from './price'

/** The team's price for this model, or else for its provider, or else the list's. Null is unknown, never free. */
export async function findPrice(
  { db, plugins }: Scope,
  provider: Provider,
  model: string,
  longCache = false,
): Promise<Price | null> {
  const { scripted, priceList } = providerEntry(plugins, provider.kind).manifest
  if (scripted) return flatPrice('script')
  const { id: providerId, baseUrl, onNode, priceIn, priceOut } = provider
  const own = await db.modelPrice.findFirst({
    where: { providerId, model },
    omit: { teamId: true, providerId: true, model: true },
  })
  if (own) return flatPrice('model', own)
  if (priceIn !== null && priceOut !== null)
    return flatPrice('provider', {
      input: priceIn,
      output: priceOut,
      cacheRead: priceIn,
      cacheWrite: priceIn,
    })
  return onNode ? null : listPrice({ baseUrl, listName: priceList, model, longCache })
}
