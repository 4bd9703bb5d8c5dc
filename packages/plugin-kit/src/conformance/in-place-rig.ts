import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, parse } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { afterAll, beforeAll } from 'vitest'
import { type SandboxRig, createSandboxRig } from './sandbox-rig'

/** A back end and its keeper as they ship: bundled. */
export function inPlaceRig(plugin: URL, keeper: URL): SandboxRig {
  let bundles = ''
  const pluginFile = (): string => join(bundles, 'plugin.mjs')
  const bundle = (source: URL, outfile: string, format: 'esm' | 'cjs'): Promise<unknown> =>
    build({ entryPoints: [fileURLToPath(source)], outfile, bundle: true, platform: 'node', format })
  beforeAll(async () => {
    bundles = mkdtempSync(join(tmpdir(), 'paddock-bundles-'))
    await bundle(plugin, pluginFile(), 'esm')
    await bundle(keeper, join(bundles, `harness/programs/${parse(keeper.pathname).name}.cjs`), 'cjs')
  })
  afterAll(() => rmSync(bundles, { recursive: true, force: true }))
  return createSandboxRig(pluginFile, () => bundles)
}
