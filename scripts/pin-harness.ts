// Writes an adapter's lock.json: tsx scripts/pin-harness.ts ADAPTER PACKAGE@VERSION... [--overrides JSON]
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { npmLockSchema } from '@paddock/contracts/outside-harness'
import { ROOT } from './root.mjs'

/** These say nothing of what is installed. */
const LEFT_OUT = new Set(['funding', 'deprecated', 'resolved'])

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { overrides: { type: 'string' } },
})
const [adapter, ...packages] = positionals
if (!adapter || packages.length === 0)
  throw new Error('Name an adapter, and its packages with their versions.')

const folder = mkdtempSync(join(tmpdir(), 'paddock-pin-'))
try {
  const overrides: unknown = JSON.parse(values.overrides ?? '{}')
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name: adapter, overrides }))
  const flags = ['--package-lock-only', '--save-exact', '--ignore-scripts', '--no-audit']
  execFileSync('npm', ['install', ...flags, ...packages], { cwd: folder, stdio: 'inherit' })

  const whole = npmLockSchema.shape.packages.valueType
  const written = JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8')) as { packages: object }
  // A package a line, so that an upgrade's diff can be read.
  const lines = Object.entries(written.packages).map(([path, entry]) => {
    const kept = Object.entries(whole.parse(entry)).filter(([key]) => !LEFT_OUT.has(key))
    return `${JSON.stringify(path)}:${JSON.stringify(Object.fromEntries(kept))}`
  })
  const lock = `{"lockfileVersion":3,"requires":true,"packages":{\n${lines.join(',\n')}\n}}\n`
  npmLockSchema.parse(JSON.parse(lock))
  writeFileSync(join(ROOT, 'packages/plugins/harnesses', adapter, 'lock.json'), lock)
} finally {
  rmSync(folder, { recursive: true })
}
