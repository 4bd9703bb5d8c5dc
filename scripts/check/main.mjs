// `npm run check [-- NAME...]`. It goes on past a failure, so that one run shows them all.
import { ROOT } from '../root.mjs'
import { isBuilt } from '../setup/freshness.mjs'
import { build, installIfStale } from '../setup/make-ready.mjs'
import { fail, packageBin, run } from '../setup/run.mjs'
import { describeTally } from '../test/tally.mjs'
import { NODE_24 } from '../tools/catalogue.mjs'
import { getTools } from '../tools/get-tools.mjs'
import { NEEDS_NEWER_NODE, cruiserCommand } from './cruiser.mjs'
import { editedMigrations } from './released-migrations.mjs'

async function checkImports() {
  if (NEEDS_NEWER_NODE && (await getTools([NODE_24])).length > 0) {
    console.error(
      'The import rules need Node 22 or 24. Use one, or install micromamba so that it can be fetched.',
    )
    return false
  }
  const [node, args] = cruiserCommand()
  return run(node, [...args, '--output-type', 'err-long'])
}

function checkReleasedMigrations() {
  const edited = editedMigrations(ROOT)
  for (const path of edited) console.error(`${path} has been released. Put it back, and add a new migration.`)
  return edited.length === 0
}

/** @type {Record<string, () => boolean | Promise<boolean>>} */
const CHECKS = {
  format: () => run(packageBin('prettier'), ['--check', '--log-level=warn', '.']),
  lint: () => run(packageBin('oxlint'), ['--deny-warnings']),
  types: () => run(packageBin('tsc'), []),
  imports: checkImports,
  unused: () => run(packageBin('knip'), ['--no-progress']),
  drift: () => run(packageBin('tsx'), ['packages/db/scripts/diff.ts']),
  released: checkReleasedMigrations,
}

const asked = process.argv.slice(2)
const unknown = asked.filter((name) => !Object.hasOwn(CHECKS, name))
if (unknown.length > 0)
  fail(`Unknown check ${unknown.join(', ')}. The checks are: ${Object.keys(CHECKS).join(', ')}.`)
const checks = Object.entries(CHECKS).filter(([name]) => asked.length === 0 || asked.includes(name))

await installIfStale()
// Most checks read Prisma's client, which is not committed.
if (!isBuilt() && !(await build('client'))) fail("Prisma's client could not be generated.")

const failed = []
for (const [name, check] of checks) {
  console.log(`== ${name} ==`)
  const passed = await Promise.resolve()
    .then(check)
    .catch((error) => console.error(String(error)))
  if (!passed) failed.push(name)
}
if (failed.length > 0) console.log(`Failed: ${failed.join(', ')}`)
console.log(describeTally({ passed: checks.length - failed.length, failed: failed.length, skipped: 0 }))
process.exitCode = failed.length > 0 ? 1 : 0
