import { describe } from 'vitest'
import type { Plugin } from '../define-plugin'
import type { Provider, ProviderHost, ProviderManifest } from '../provider'
import { describeAdmission } from './provider-admission'
import { describeClient } from './provider-client'
import { describeFailures } from './provider-failures'
import { describeListing } from './provider-listing'
import { SAMPLES } from './provider-samples'
import { describeSending } from './provider-sending'
import { describeStreaming } from './provider-streaming'

/** What every provider that is reached over HTTP must do, in each API that its manifest names. */
export function describeHttpProvider(
  manifest: ProviderManifest,
  plugin: Plugin<ProviderHost, Provider>,
): void {
  const provider = plugin.create({ fetch })
  describe.each(manifest.apis)(`${manifest.name} over %s`, (api) => {
    describeClient(provider, api)
    describeAdmission(provider, SAMPLES[api])
    describeSending(provider, SAMPLES[api])
    describeStreaming(provider, SAMPLES[api])
    describeFailures(provider, SAMPLES[api])
  })
  describeListing(provider)
}
