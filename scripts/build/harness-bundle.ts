import { join } from 'node:path'
import { modelApiSchema } from '@paddock/contracts/model'
import { build } from 'esbuild'
import { ROOT } from '../root.mjs'

/** Every awake thread pays for the harness's start and size, so each wire format gets a bundle of its own. */
export async function buildHarness(outdir: string): Promise<void> {
  await Promise.all(
    modelApiSchema.options.map((api) =>
      build({
        absWorkingDir: ROOT,
        entryPoints: ['apps/harness/src/main.ts'],
        outfile: join(outdir, `${api}.cjs`),
        define: { BUNDLED_API: JSON.stringify(api) },
        bundle: true,
        platform: 'node',
        target: 'node20.19',
        format: 'cjs',
        minify: true,
        logLevel: 'warning',
      }),
    ),
  )
}
