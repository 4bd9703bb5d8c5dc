import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { build } from 'esbuild'
import { ROOT } from '../root.mjs'
import { writeNotices } from './notices'

/** These reach the pages through Next's compiler or a style sheet, where the trace does not follow. */
const UNTRACED = ['next', 'react', 'react-dom', 'tailwindcss']

/** Next does not list the files that it inlines, so esbuild follows the same imports. */
async function traceInputs(): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['apps/web/src/app/**/*.tsx', 'apps/web/src/app/**/route.ts'],
    bundle: true,
    platform: 'node',
    external: [...UNTRACED, '*.css'],
    outdir: 'unused',
    write: false,
    metafile: true,
    logLevel: 'error',
  })
  return [...Object.keys(metafile.inputs), ...UNTRACED.map((name) => `node_modules/${name}/package.json`)]
}

/** Next's own progress is shown only if it fails. */
export async function buildDashboard(): Promise<void> {
  const next = createRequire(import.meta.url).resolve('next/dist/bin/next')
  const { status, stdout, stderr } = spawnSync(process.execPath, [next, 'build', join(ROOT, 'apps/web')], {
    encoding: 'utf8',
    env: { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
  })
  if (status !== 0) throw new Error(`The dashboard did not build.\n${stdout}${stderr}`)
  await writeNotices(join(ROOT, 'apps/web/.next'), await traceInputs())
}
