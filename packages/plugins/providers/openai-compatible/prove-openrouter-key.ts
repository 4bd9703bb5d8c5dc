import { PaddockError } from '@paddock/contracts/errors'
import type { ProviderAccess, ProviderHost } from '@paddock/plugin-kit/provider'
import { explainFailure } from '@paddock/plugin-kit/wire/explain-failure'
import { openAiUpstream } from '@paddock/plugin-kit/wire/openai-upstream'
import { askUpstream } from '@paddock/plugin-kit/wire/upstream'

/**
 * OpenRouter lists its models to anyone, and answers `/api/v1/key` only to a valid key. It is known by its
 * path, so that it is found behind a proxy too. Another server with that path has no such endpoint.
 */
export async function proveOpenRouterKey(
  host: ProviderHost,
  access: ProviderAccess,
  signal: AbortSignal,
): Promise<void> {
  const root = openAiUpstream.root(access)
  if (!root.endsWith('/api/v1')) return
  const request = { access, signal, url: `${root}/key` }
  const response = await askUpstream(host, openAiUpstream, request)
  const isUnproved = response.status === 401 || response.status === 429 || response.status >= 500
  if (!isUnproved) return response.body?.cancel()
  const { code, message } = await explainFailure(response, request)
  throw new PaddockError(code, message)
}
