import { chownSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { createSandboxRig } from '@paddock/plugin-kit/conformance/sandbox-rig'
import { build } from 'esbuild'
import { afterAll, beforeAll } from 'vitest'

/** The plugin as it ships: bundled. With `asUser`, this test file's process becomes that user for good. */
export function bundledRig(asUser?: number) {
  let folder = ''
  const pluginFile = () => join(folder, 'plugin.mjs')
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'paddock-bubblewrap-'))
    const entry = fileURLToPath(new URL('../node.ts', import.meta.url))
    await build({
      entryPoints: [entry],
      outfile: pluginFile(),
      bundle: true,
      platform: 'node',
      format: 'esm',
    })
    if (asUser === undefined) return
    await import(pluginFile())
    chownSync(folder, asUser, asUser)
    process.env.PATH = process.env
      .PATH!.split(':')
      .filter((entry) => !entry.startsWith('/root'))
      .join(':')
    process.setgroups!([])
    process.setgid!(asUser)
    process.setuid!(asUser)
  })
  afterAll(() => rmSync(folder, { recursive: true, force: true }))
  return createSandboxRig(pluginFile)
}
