import type { ModelPrice, Provider } from '@paddock/db/client'
import { type Plugins, providerEntry } from '@/platform/plugins'
import { listPrice } from './list-price'
import { type Price, flatPrice } from './price'

/** The team's price for this model, or else for its provider, or else the list's. Null is unknown, never free. */
export async function findPrice(
  plugins: Plugins,
  provider: Provider & { modelPrices: ModelPrice[] },
  model: string,
  longCache = false,
): Promise<Price | null> {
  const { scripted, priceList } = providerEntry(plugins, provider.kind).manifest
  if (scripted) return flatPrice('script')
  const { baseUrl, onNode, priceIn, priceOut, modelPrices } = provider
  const own = modelPrices.find((price) => price.model === model)
  if (own) {
    const { input, output, cacheRead, cacheWrite } = own
    return flatPrice('model', { input, output, cacheRead, cacheWrite })
  }
  if (priceIn !== null && priceOut !== null)
    return flatPrice('provider', {
      input: priceIn,
      output: priceOut,
      cacheRead: priceIn,
      cacheWrite: priceIn,
    })
  return onNode ? null : listPrice({ baseUrl, listName: priceList, model, longCache })
}
