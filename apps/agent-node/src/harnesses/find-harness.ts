import { PaddockError } from '@paddock/contracts/errors'
import type { OutsideHarness } from '@paddock/contracts/outside-harness'
import type { HarnessEntry } from '@paddock/plugin-kit/harness'
import { harnesses } from '../plugins'

/** An adapter that comes with Paddock, or one made from an outside author's manifest. */
export interface KnownHarness extends HarnessEntry {
  outside?: OutsideHarness
}

/** Throws for a manifest whose signature does not hold. */
export async function findHarness(name: string, outside?: OutsideHarness): Promise<KnownHarness | undefined> {
  if (!outside) return harnesses.find(({ manifest }) => manifest.name === name)
  const { adaptOutside } = await import('./adapt-outside')
  const harness = adaptOutside(outside)
  return harness.manifest.name === name ? harness : undefined
}

export async function requireHarness(name: string, outside?: OutsideHarness): Promise<KnownHarness> {
  const harness = await findHarness(name, outside)
  if (harness) return harness
  const names = harnesses.map(({ manifest }) => manifest.name).join(', ')
  throw new PaddockError('not_found', `This node knows no harness named "${name}". It comes with ${names}.`)
}
