// Builds everything, or only the parts that are named.
import { generateClient } from '../../packages/db/scripts/generate-client'
import { recordBuild } from '../setup/freshness.mjs'
import { BUNDLE_NAMES, buildBundle } from './bundles'
import { buildDashboard } from './dashboard'
import { buildNodePackage } from './node-package'

const STEPS = new Map<string, () => unknown>([
  ['client', generateClient],
  ...BUNDLE_NAMES.map((name) => [name, () => buildBundle(name)] as const),
  ['package', buildNodePackage],
  ['dashboard', buildDashboard],
])

const asked = process.argv.slice(2)
const unknown = asked.filter((name) => !STEPS.has(name))
if (unknown.length > 0)
  throw new Error(`Unknown part ${unknown.join(', ')}. The parts are: ${[...STEPS.keys()].join(', ')}.`)

await recordBuild(asked.length === 0, async () => {
  for (const [name, step] of STEPS) {
    if (asked.length > 0 && !asked.includes(name)) continue
    // On stderr, because `npm pack --json` runs this and owns stdout.
    console.error(`Building: ${name}`)
    await step()
  }
})
