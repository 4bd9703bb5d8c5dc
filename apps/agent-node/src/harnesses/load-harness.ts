import { join } from 'node:path'
import { loadPlugin } from '@paddock/plugin-kit/define-plugin'
import type { Harness, HarnessEntry } from '@paddock/plugin-kit/harness'

/** Every chunk of the node lies in `dist/node`. */
const BUNDLES = join(import.meta.dirname, '..')

export function loadHarness(entry: HarnessEntry): Promise<Harness> {
  return loadPlugin(entry, { runtime: process.execPath, bundles: BUNDLES })
}

/** One of Paddock's own scripts that run inside a sandbox. */
export function ownProgram(name: 'shim' | 'unpack'): string {
  return join(BUNDLES, 'harness/programs', `${name}.cjs`)
}
